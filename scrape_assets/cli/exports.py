"""`scrape-assets export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from scrape_assets.cli.output import say, warn
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import HeldBack, Preset


def _columns(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Columns")


def _leads(*flags: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=text, metavar=metavar, rich_help_panel="Leads")


def export(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The campaign.")],
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="Ends in .csv, .xlsx, .json, .jsonl or .parquet.")
    ],
    preset: Annotated[str | None, _columns(f"A CRM's: {', '.join(Preset)}.", "CRM")] = None,
    fields: Annotated[
        list[str] | None, _columns("These, in this order, after the preset's.", "A,B")
    ] = None,
    new_only: Annotated[
        bool, _leads("--new-only", text="Not yet exported from this campaign.")
    ] = False,
    any_campaign: Annotated[
        bool, _leads("--any-campaign", text="Not yet exported from any campaign.")
    ] = False,
    min_score: Annotated[int | None, _leads(text="With at least this score.")] = None,
    has_email: Annotated[
        bool | None, _leads("--has-email/--no-email", text="With an email, or without.")
    ] = None,
    has_phone: Annotated[
        bool | None, _leads("--has-phone/--no-phone", text="With a phone, or without.")
    ] = None,
    has_website: Annotated[
        bool | None, _leads("--has-website/--no-website", text="A social page counts as none.")
    ] = None,
    email_kind: Annotated[str | None, _leads(text="role or named.", metavar="KIND")] = None,
    category: Annotated[
        list[str] | None, _leads(text="In this category or trade.", metavar="NAME")
    ] = None,
    include: Annotated[
        list[str] | None, _leads(text=f"Let in: {', '.join(HeldBack)}.", metavar="A,B")
    ] = None,
    per_location: Annotated[
        bool, _leads("--per-location", text="Keep each branch, even if they share an email.")
    ] = False,
    limit: Annotated[int | None, _leads(text="Only this many, best first.")] = None,
) -> None:
    """Write a campaign's leads, or a catalogue's items, to a file."""
    from scrape_assets.pipeline.exports.selection import describe_left_out
    from scrape_assets.service.exports import export_campaign, parse_request

    request = parse_request(
        {
            "preset": preset,
            "fields": _split(fields),
            "new_only": new_only,
            "any_campaign": any_campaign,
            "min_score": min_score,
            "has_email": has_email,
            "has_phone": has_phone,
            "has_website": has_website,
            "email_kind": email_kind,
            "categories": category or [],
            "include": [each.replace("-", "_") for each in _split(include)],
            "per_location": per_location,
            "limit": limit,
        }
    )
    result = export_campaign(open_store().warehouse, slug, to, request)
    rows = result.row_name + ("" if result.row_count == 1 else "s")
    say(f"Wrote {result.row_count:,} {rows} to {result.path}")
    if result.left_out:
        say(f"Left out: {describe_left_out(result.left_out)}.")
    if result.attribution:
        say(f"Pass it on with its sources' credits: {result.attribution}")
    for warning in result.warnings:
        warn(warning)


def _split(lists: list[str] | None) -> list[str]:
    return [item.strip() for text in lists or [] for item in text.split(",") if item.strip()]
