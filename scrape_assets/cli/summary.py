"""What a finished run prints."""

import json
from typing import Any

from scrape_assets.cli.output import say, show_table
from scrape_assets.service.runs import RunSummary

_FUNNEL = {
    "listings": "Listings",
    "sites": "Websites",
    "sites_reached": "Sites read",
    "emails_found": "Emails found",
    "listings_with_email": "Listings with a valid email",
    "leads": "Unique leads",
    "leads_with_email": "Leads with an email",
}
_OF_THE_CRAWL = ("sites_fetched", "success_rate", "block_rate", "seconds", "errors")


def show_summary(slug: str, summary: RunSummary, *, with_files: bool = True) -> None:
    if harvest := summary.reports.get("catalog_items"):
        _show_report(harvest, title=f"Catalogue {slug}")
        if not harvest["items"]:
            say("\nThe run succeeded, but it found no items.")
    else:
        _show_leads(slug, summary)
    say("\n".join(["", "Files", *map(str, summary.files)]) if with_files else "")


def _show_leads(slug: str, summary: RunSummary) -> None:
    funnel, named = summary.funnel, summary.funnel["leads_with_contact"]
    say(
        f"{slug}: {funnel['leads']:,} lead{'s' * (funnel['leads'] != 1)},"
        f" {funnel['leads_with_email']:,} with an email and {named:,} with a named contact"
    )
    say(f"Changes: {summary.changes}")
    steps = [(label, summary.funnel[column]) for column, label in _FUNNEL.items()]
    show_table(("", ""), steps, title=f"Campaign {slug}")
    if summary.blanks:
        show_table(("", ""), summary.blanks.items(), title="Leads without an email")
    crawl = summary.reports.get("contact_pages", {})
    if crawl.get("sites_fetched"):
        _show_report({name: crawl[name] for name in _OF_THE_CRAWL}, title="Crawl")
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
