"""Alerts, and the rules that find their causes in a run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from scrape_assets.core.campaign.options import AlertKind, AlertOptions
from scrape_assets.core.models import Record
from scrape_assets.core.status import SiteStatus
from scrape_assets.core.wording import Message
from scrape_assets.operations.runs import RunRecord, RunStatus

BASELINE_RUNS = 5


class Alert(Record):
    alert_id: int
    campaign: str
    kind: AlertKind
    message: Message
    """What the latest run with this cause found."""
    run_id: str
    runs: int
    """How many runs have had this cause."""
    raised_at: datetime
    sent_at: datetime | None
    """When it first reached one of the ALERT_URLS."""
    dismissed_at: datetime | None
    resolved_at: datetime | None
    """When a later run no longer had the cause."""


@dataclass(frozen=True, slots=True)
class AlertFinding:
    """The result of checking a run for one kind of alert."""

    kind: AlertKind
    subject: str | None
    """Tells causes of one kind apart. None stands for them all."""
    message: str | None
    """None if all is well."""


def outcome_findings(record: RunRecord) -> Iterator[AlertFinding]:
    if record.status == RunStatus.SUCCEEDED:
        yield AlertFinding(AlertKind.RUN_FAILED, None, None)
    elif record.status == RunStatus.FAILED:
        # The same fault names other counts and lines from one run to the next.
        cause = re.sub(r"\d[\d,.]*", "#", record.error or "")
        yield AlertFinding(AlertKind.RUN_FAILED, cause, f"The run failed: {record.error}")


def check_findings(checks: Mapping[str, str | None]) -> Iterator[AlertFinding]:
    """`checks` has each check that ran, with why it failed or else None."""
    for name, problem in checks.items():
        yield AlertFinding(
            AlertKind.CHECK_FAILED, name, problem and f"Check {name} failed: {problem}"
        )


def crawl_findings(sites: Mapping[str, int], options: AlertOptions) -> Iterator[AlertFinding]:
    """`sites` counts all of the campaign's: a rerun asks again only for those that failed."""
    tried = sum(sites.values()) - sites.get(SiteStatus.NOT_CRAWLED, 0)
    if not tried:
        return
    blocked, read = sites.get(SiteStatus.BLOCKED, 0), sites.get(SiteStatus.OK, 0)
    too_many = (
        f"{blocked:,} of {tried:,} sites blocked the crawler:"
        f" {blocked / tried:.1%}, over the limit of {options.max_block_rate:.1%}"
    )
    too_few = (
        f"{read:,} of {tried:,} sites were read:"
        f" {read / tried:.1%}, under the limit of {options.min_success_rate:.1%}"
    )
    is_blocked = blocked / tried > options.max_block_rate
    is_failing = read / tried < options.min_success_rate
    yield AlertFinding(AlertKind.BLOCK_RATE, "", too_many if is_blocked else None)
    yield AlertFinding(AlertKind.SUCCESS_RATE, "", too_few if is_failing else None)


def yield_findings(yields: Sequence[float], options: AlertOptions) -> Iterator[AlertFinding]:
    """`yields` is the share of leads with an email in this run, then in each earlier one."""
    if len(yields) < 2:
        return
    now, usual = yields[0], median(yields[1 : BASELINE_RUNS + 1])
    collapsed = now < usual * (1 - options.max_yield_drop)
    message = f"{now:.1%} of the leads have an email, against {usual:.1%} in earlier runs"
    yield AlertFinding(AlertKind.YIELD_COLLAPSE, "", message if collapsed else None)
