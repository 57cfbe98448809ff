"""What a finished run prints."""

import json
from typing import Any

from scrape_assets.cli.output import say, show_table
from scrape_assets.service.runs import RunSummary

_FUNNEL = {
    "listings": "Listings",
    "sites": "Websites",
    "sites_reached": "Sites reached",
    "emails_found": "Emails found",
    "listings_with_email": "Listings with a valid email",
    "leads": "Unique leads",
    "leads_with_email": "Leads with an email",
}


def show_summary(slug: str, summary: RunSummary) -> None:
    if harvest := summary.reports.get("catalog_items"):
        _show_report(harvest, title=f"Catalogue {slug}")
        if not harvest["items"]:
            say("\nThe run succeeded, but it found no items.")
    else:
        _show_leads(slug, summary)
    say("\nFiles")
    for path in summary.files:
        say(str(path))


def _show_leads(slug: str, summary: RunSummary) -> None:
    say(f"{slug}: {summary.changes}")
    crawl = summary.reports.get("contact_pages", {})
    if crawl.get("sites_fetched"):
        _show_report(crawl, title="Crawl")
    steps = [(label, summary.funnel[column]) for column, label in _FUNNEL.items()]
    show_table(("", ""), steps, title=f"Campaign {slug}")
    if summary.blanks:
        show_table(("", ""), summary.blanks.items(), title="Leads without an email")
    if not summary.funnel["leads"]:
        say("\nThe run succeeded, but its input holds no listings, so there are no leads.")


def _show_report(report: dict[str, Any], *, title: str) -> None:
    errors = json.loads(report.get("errors", "{}"))
    counts = {**report, **{f"errors: {kind}": count for kind, count in errors.items()}}
    figures = [
        (name.replace("_", " "), _figure(name, value))
        for name, value in counts.items()
        if name != "errors"
    ]
    show_table(("", ""), figures, title=title)


def _figure(name: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1%}" if name.endswith("_rate") else f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
