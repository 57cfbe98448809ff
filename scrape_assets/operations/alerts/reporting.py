"""Ends a run: logs its outcome, raises and resolves its alerts, and sends the new ones."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from filelock import Timeout

from scrape_assets.core.campaign.options import AlertOptions
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.choices import Level
from scrape_assets.core.errors import ScrapeAssetsError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, revealed
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.alerts import rules
from scrape_assets.operations.alerts.rules import Alert, AlertFinding
from scrape_assets.operations.alerts.store import AlertStore
from scrape_assets.operations.alerts.targets import Target, targets
from scrape_assets.operations.logs import Log
from scrape_assets.operations.run_queue import QueuedRun
from scrape_assets.operations.runs import RunRecord, RunStatus, RunStore
from scrape_assets.pipeline.deduplication.changes import describe_changes, latest_counts
from scrape_assets.warehouse.database import Warehouse

_SENDER_WAIT_SECONDS = 30
_BUILT = "SELECT asset FROM quality_scores WHERE run_id = ?"
_SITES = """
SELECT status, count(*) FROM contact_pages WHERE campaign = ? AND role = 'home' GROUP BY status
"""
_YIELDS = """
SELECT coalesce(json_extract_string(parts, 'yield')::DOUBLE, 0) AS yield FROM quality_scores
WHERE campaign = ? AND asset = 'deduplicated_leads' ORDER BY checked_at DESC LIMIT ?
"""


def report_run(
    settings: Settings,
    record: RunRecord,
    checks: Mapping[str, str | None],
    succeeded: Collection[str] = (),
) -> None:
    """Nothing here can fail the run.

    `checks` has each check that ran, with why it failed, and `succeeded` each stage that did.
    """
    log, failed = Log(settings), record.status == RunStatus.FAILED
    log.write(
        f"run_{record.status}",
        f"The run failed: {record.error}" if failed else f"The run ended: {record.status}",
        record.campaign,
        record.run_id,
        level=Level.ERROR if failed else Level.INFO,
    )
    # Whoever stops a run is waiting for it, and the run that resumes it is judged in its place.
    # A partition that has been given no input is no campaign yet, and Dagster shows why.
    if record.is_resumable or not Campaigns(Home(settings.home)).exists(record.campaign):
        return
    try:
        _note_findings(settings, record, checks, succeeded)
        send_alerts(settings)
        if record.status == RunStatus.SUCCEEDED:
            _send_summary(settings, record)
    except ScrapeAssetsError as error:
        log.write("alerts_failed", str(error), record.campaign, record.run_id, level=Level.ERROR)


def report_unstarted(settings: Settings, entry: QueuedRun, cause: str) -> None:
    """Fail a queued run that could not begin. One that has begun reports itself."""
    activity = Activity(Home(settings.home))
    if record := activity.withdraw(entry, RunStatus.FAILED, Log(settings).masked(cause)):
        report_run(settings, record, {})


def alert_targets(settings: Settings) -> list[Target]:
    return targets(revealed(settings.alert_urls)) if settings.alert_urls else []


def send_alerts(settings: Settings) -> None:
    """Send each open alert to every target that it has not reached yet."""
    home, log = Home(settings.home), Log(settings)
    store = AlertStore(home)
    if not (settings.alert_urls and store.open_counts()):
        return
    with suppress(Timeout), home.lock("alerts").acquire(timeout=_SENDER_WAIT_SECONDS):
        for target in alert_targets(settings):
            for alert in store.unsent(target.key):
                title = f"scrape-assets: {alert.campaign}: {alert.kind.replace('_', ' ')}"
                if problem := target.send(title, _body(alert)):
                    log.write(
                        "alert_not_sent",
                        f"{target.name} {problem}",
                        alert.campaign,
                        alert.run_id,
                        level=Level.WARNING,
                    )
                    break
                store.mark_sent(alert.alert_id, target.key)


def _body(alert: Alert) -> str:
    """A path and not a URL, since only the user knows by which name the dashboard is reached."""
    where = f"\nThe run, in the dashboard: {alert.run_path}" if alert.run_path else ""
    return alert.message + where


def _send_summary(settings: Settings, record: RunRecord) -> None:
    home, slug = Home(settings.home), record.campaign
    campaign = Campaigns(home).readable(slug)
    if not (campaign and campaign.alerts.send_summary):
        return
    with Warehouse(home).transaction() as session:
        if "deduplicated_leads" not in session.query(_BUILT, [record.run_id])["asset"]:
            return
        summary = describe_changes(latest_counts(session, slug))
    problems = [
        f"{target.name} {problem}"
        for target in alert_targets(settings)
        if (problem := target.send(f"scrape-assets: {slug}", summary, "info"))
    ]
    for problem in problems if settings.alert_urls else ["SCRAPE_ASSETS_ALERT_URLS is not set"]:
        Log(settings).write("summary_not_sent", problem, slug, record.run_id, level=Level.WARNING)


def _note_findings(
    settings: Settings,
    record: RunRecord,
    checks: Mapping[str, str | None],
    succeeded: Collection[str],
) -> None:
    home, log = Home(settings.home), Log(settings)
    campaign = Campaigns(home).readable(record.campaign)
    options = campaign.alerts if campaign else AlertOptions()
    failed_runs = AlertStore(home).failed_runs(record.campaign)
    earlier = {cause: RunStore(home).get(run_id) for cause, run_id in failed_runs.items()}
    # As it is stored, so that a cause is known again.
    masked = replace(record, error=record.error and log.masked(record.error))
    findings = [*rules.outcome_findings(masked, succeeded, earlier), *rules.check_findings(checks)]
    # A warehouse that cannot be read may be the very failure to report.
    with suppress(ScrapeAssetsError):
        findings += _measured(Warehouse(home), record, options) if checks or succeeded else []
    for finding in findings:
        is_raised = finding.message is not None and finding.kind not in options.ignore
        safe = replace(
            finding,
            message=log.masked(str(finding.message)) if is_raised else None,
        )
        if alert := AlertStore(home).note(record.campaign, record.run_id, safe):
            log.write(
                "alert_raised", alert.message, alert.campaign, alert.run_id, level=Level.WARNING
            )


def _measured(
    warehouse: Warehouse, record: RunRecord, options: AlertOptions
) -> Iterator[AlertFinding]:
    with warehouse.transaction() as session:
        built = session.query(_BUILT, [record.run_id])["asset"]
        sites = dict(session.query(_SITES, [record.campaign]).iter_rows())
        yields = session.query(_YIELDS, [record.campaign, rules.BASELINE_RUNS + 1])["yield"]
    if "contact_pages" in built and not record.options.offline:
        yield from rules.crawl_findings(sites, options)
    if "deduplicated_leads" in built:
        yield from rules.yield_findings(yields.to_list(), options)
