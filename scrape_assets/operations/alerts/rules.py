"""Alerts, and the rules that find their causes in a run."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from pydantic import computed_field

from scrape_assets.core.campaign.options import AlertKind, AlertOptions
from scrape_assets.core.models import Record
from scrape_assets.core.status import SiteStatus
from scrape_assets.core.wording import Message
from scrape_assets.operations.runs import Fault, RunRecord, RunStatus

BASELINE_RUNS = 5
_FIRST_STAGES = ("raw_listings", "catalog_items")
_NETWORK_STAGES = (*_FIRST_STAGES, "contact_pages", "validated_leads")


class Alert(Record):
    alert_id: int
    campaign: str
    kind: AlertKind
    message: Message
    """What the latest run with this cause found."""
    run_id: str
    """That run. Empty if no run raised it, as with a broken schedule."""
    runs: int
    """How many runs have had this cause."""
    raised_at: datetime
    sent_at: datetime | None
    """When it first reached one of the ALERT_URLS."""
    dismissed_at: datetime | None
    resolved_at: datetime | None
    """When a later run no longer had the cause."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def run_path(self) -> str | None:
        """Where the dashboard shows the run."""
        return f"/campaigns/{self.campaign}/runs?run={self.run_id}" if self.run_id else None


@dataclass(frozen=True, slots=True)
class AlertFinding:
    """The result of checking a run for one kind of alert."""

    kind: AlertKind
    subject: str
    """Tells causes of one kind apart."""
    message: str | None
    """None if all is well."""


def outcome_findings(
    record: RunRecord, succeeded: Collection[str], earlier: Mapping[str, RunRecord | None]
) -> Iterator[AlertFinding]:
    """`succeeded` has the run's stages that did, and `earlier` each open cause's failed run."""
    cause = None
    if record.status == RunStatus.FAILED:
        # The same fault names other counts and lines from one run to the next.
        cause = re.sub(r"\d[\d,.]*", "#", record.error or "")
        yield AlertFinding(AlertKind.RUN_FAILED, cause, f"The run failed: {record.error}")
    for subject, failed in earlier.items():
        if subject != cause and _is_mended(failed, record, succeeded):
            yield AlertFinding(AlertKind.RUN_FAILED, subject, None)


def _is_mended(failed: RunRecord | None, record: RunRecord, succeeded: Collection[str]) -> bool:
    """Whether the run has done what an earlier one failed to do."""
    if failed is None or not failed.stage:
        return any(stage in succeeded for stage in _FIRST_STAGES)
    may_be_network = failed.stage in _NETWORK_STAGES and failed.fault != Fault.INPUT
    is_untried = may_be_network and record.options.offline and not failed.options.offline
    return failed.stage in succeeded and not is_untried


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
