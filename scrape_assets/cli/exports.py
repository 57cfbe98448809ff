"""`scrape-assets export` and `exports`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scrape_assets.cli.campaign import Slug
from scrape_assets.cli.output import say, show_table, warn
from scrape_assets.cli.store import open_store
from scrape_assets.core.choices import Change, HeldBack, Preset

if TYPE_CHECKING:
    from scrape_assets.service.exports import ExportResult

app = typer.Typer(no_args_is_help=True, help="List, repeat and undo a campaign's exports.")

_To = Annotated[
    Path, typer.Option(metavar="FILE", help="Ends in .csv, .xlsx, .json, .jsonl or .parquet.")
]
_ExportId = Annotated[str, typer.Argument(metavar="EXPORT_ID", help="Or the start of it.")]


def _columns(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Columns")


def _leads(*flags: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(*flags, help=text, metavar=metavar, rich_help_panel="Leads")


def export(
    slug: Annotated[str, typer.Argument(metavar="SLUG", help="The campaign.")],
    to: _To,
    preset: Annotated[str | None, _columns(f"A CRM's columns: {', '.join(Preset)}.", "CRM")] = None,
    fields: Annotated[
        list[str] | None, _columns("These columns, in this order, after any preset's.", "A,B")
    ] = None,
    new_only: Annotated[
        bool, _leads("--new-only", text="Not yet exported from this campaign.")
    ] = False,
    any_campaign: Annotated[
        bool, _leads("--any-campaign", text="Not yet exported from any campaign.")
    ] = False,
    search: Annotated[
        str, _leads(text="With these words in a name, contact or address.", metavar="WORDS")
    ] = "",
    city: Annotated[
        str | None, _leads("--city", "--town", text="In this town.", metavar="NAME")
    ] = None,
    state: Annotated[str | None, _leads(text="In this state.", metavar="NAME")] = None,
    tier: Annotated[str | None, _leads(text="In this tier: A, B, C or D.", metavar="TIER")] = None,
    email_status: Annotated[
        str | None,
        _leads(
            "--email-status", "--verdict", text="With this verdict on its email.", metavar="VERDICT"
        ),
    ] = None,
    change: Annotated[
        str | None, _leads(text=f"Changed by the last run: {', '.join(Change)}.", metavar="CHANGE")
    ] = None,
    listed: Annotated[
        bool | None, _leads("--listed/--unlisted", text="Still given by a source, or not.")
    ] = None,
    where: Annotated[
        str | None, _leads(text="A condition on deduplicated_leads.", metavar="SQL")
    ] = None,
    min_score: Annotated[int | None, _leads(text="With at least this score.")] = None,
    has_email: Annotated[
        bool | None, _leads("--has-email/--no-email", text="With an email, or without.")
    ] = None,
    has_phone: Annotated[
        bool | None, _leads("--has-phone/--no-phone", text="With a phone, or without.")
    ] = None,
    has_website: Annotated[
        bool | None,
        _leads(
            "--has-website/--no-website", text="With a website, or without. A social page is none."
        ),
    ] = None,
    has_contact: Annotated[
        bool | None, _leads("--has-contact/--no-contact", text="With a named person, or without.")
    ] = None,
    has_booking: Annotated[
        bool | None, _leads("--has-booking/--no-booking", text="With online booking, or without.")
    ] = None,
    is_chain: Annotated[
        bool | None, _leads("--chains/--independents", text="Chains' branches, or independents.")
    ] = None,
    platform: Annotated[
        str | None, _leads(text="Whose site is built with this, such as wordpress.", metavar="NAME")
    ] = None,
    technology: Annotated[
        str | None, _leads(text="Whose site loads this tool, such as meta-pixel.", metavar="NAME")
    ] = None,
    language: Annotated[
        str | None, _leads(text="Whose site is in this language, such as de.", metavar="CODE")
    ] = None,
    mail_provider: Annotated[
        str | None, _leads(text="Whose mail goes to this provider, such as google.", metavar="NAME")
    ] = None,
    email_kind: Annotated[
        str | None, _leads(text="role, or named: a person's address if it has one.", metavar="KIND")
    ] = None,
    category: Annotated[
        list[str] | None, _leads(text="In this category or trade.", metavar="NAME")
    ] = None,
    include: Annotated[
        list[str] | None, _leads(text=f"Let in: {', '.join(HeldBack)}.", metavar="A,B")
    ] = None,
    per_location: Annotated[
        bool, _leads("--per-location", text="Keep each branch, even if they share an email.")
    ] = False,
    per_person: Annotated[
        bool, _leads("--per-person", text="A row for each person, with their own address.")
    ] = False,
    limit: Annotated[int | None, _leads(text="Only this many, best first.")] = None,
) -> None:
    """Write a campaign's leads, or a catalogue's items, to a file."""
    from scrape_assets.service.exports import export_campaign, parse_request

    request = parse_request(
        {
            "preset": preset,
            "fields": _split(fields),
            "new_only": new_only,
            "any_campaign": any_campaign,
            "q": search,
            "city": city,
            "state": state,
            "tier": tier and tier.upper(),
            "email_status": email_status,
            "change": change and change.replace("-", "_"),
            "listed": listed,
            "min_score": min_score,
            "has_email": has_email,
            "has_phone": has_phone,
            "has_website": has_website,
            "has_contact": has_contact,
            "has_booking": has_booking,
            "is_chain": is_chain,
            "platform": platform,
            "technology": technology,
            "language": language,
            "mail_provider": mail_provider,
            "per_person": per_person,
            "email_kind": email_kind,
            "categories": category or [],
            "include": [each.replace("-", "_") for each in _split(include)],
            "per_location": per_location,
            "limit": limit,
        }
    )
    report_export(export_campaign(open_store().warehouse, slug, to, request, where=where))


@app.command("list")
def list_exports(slug: Slug) -> None:
    """Show the exports that you asked for, newest first. Times are UTC."""
    from scrape_assets.service.batches import list_batches

    store = open_store()
    store.campaigns.require(slug)
    rows = [
        (
            *(each.export_id, each.exported_at, each.row_count, each.status),
            f"repeats {each.repeats}" if each.repeats else _described(each.options),
            each.path,
        )
        for each in list_batches(store.warehouse, slug)
    ]
    show_table(("export_id", "exported_at", "rows", "status", "options", "file"), rows)


@app.command()
def again(slug: Slug, export_id: _ExportId, to: _To) -> None:
    """Write an export's leads again, less any that have been suppressed since."""
    from scrape_assets.service.exports import export_again

    report_export(export_again(open_store().warehouse, slug, export_id, to))


@app.command()
def undo(slug: Slug, export_id: _ExportId) -> None:
    """Make an export's leads new again. Its file stays."""
    from scrape_assets.service.batches import undo_batch

    batch = undo_batch(open_store().warehouse, slug, export_id)
    say(f"Undid export {batch.export_id}: its leads are new, unless another export holds them.")


def report_export(result: "ExportResult") -> None:
    from scrape_assets.pipeline.exports.files import attribution_path
    from scrape_assets.pipeline.exports.selection import describe_left_out

    batch = result.batch
    rows = result.row_name + ("" if batch.row_count == 1 else "s")
    say(f"Wrote {batch.row_count:,} {rows} to {batch.path}")
    if batch.left_out:
        say(f"Left out: {describe_left_out(batch.left_out)}.")
    if result.earlier_batch:
        say(f"The earlier batch is kept as {result.earlier_batch}")
    if (credit := attribution_path(batch.path)).exists():
        say(f"Pass it on with its sources' credits: {credit}")
    for warning in result.warnings:
        warn(warning)


def _described(options: dict[str, Any]) -> str:
    def value(given: object) -> object:
        return ",".join(given) if isinstance(given, list) else given

    return " ".join(
        key if each is True else f"{key}={value(each)}" for key, each in options.items()
    )


def _split(lists: list[str] | None) -> list[str]:
    return [item.strip() for text in lists or [] for item in text.split(",") if item.strip()]
