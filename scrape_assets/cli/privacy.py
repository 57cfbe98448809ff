"""`scrape-assets suppress`, `forget` and `lookup`."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scrape_assets.cli.output import say, show_table, warn
from scrape_assets.cli.store import open_store

if TYPE_CHECKING:
    from scrape_assets.operations.store import Store
    from scrape_assets.service.privacy import Holdings
    from scrape_assets.suppression.contacts import Contact

# Without these, a mistyped "optouts.csv" would pass for a domain.
_LIST_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
_PROBLEMS_SHOWN = 10
_ROWS_SHOWN = 20
_LOOKUP_COLUMNS = (
    *("campaign", "name", "title", "email", "phone", "contact_name", "contact_email"),
    *("email_status", "source", "method", "source_url"),
    *("email_source_url", "url", "snippet", "reason", "fetched_at", "last_seen", "value"),
)

_VALUES = typer.Argument(metavar="VALUE...", help="Emails, domains, phones, or files of them.")
_Files = Annotated[
    list[Path] | None, typer.Option("--file", metavar="FILE", help="A list or table of them.")
]
_Region = Annotated[
    str | None, typer.Option(metavar="CODE", help="The country of numbers written without +.")
]


def suppress(
    values: Annotated[list[str] | None, _VALUES] = None,
    files: _Files = None,
    region: _Region = None,
    campaign: Annotated[
        str | None, typer.Option(metavar="SLUG", help="For this campaign alone.")
    ] = None,
    bounced: Annotated[
        bool, typer.Option("--bounced", help="Dead mailboxes: their leads use another address.")
    ] = False,
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the list.")] = False,
    show: Annotated[bool, typer.Option("--list", help="Show the list.")] = False,
) -> None:
    """Keep contacts, and the businesses that they belong to, out of every later export."""
    from scrape_assets.service import privacy

    store = open_store()
    if values or files or not show:
        contacts = _contacts(store, values or [], files or [], region, only_emails=bounced)
        scope = f" for {campaign}" if campaign else ""
        if remove:
            removed = privacy.unsuppress(store.warehouse, contacts, campaign, bounced=bounced)
            say(f"Took {removed:,} of {len(contacts):,} off the list; forgotten ones stay on it.")
            if removed < len(contacts):
                warn("An entry that was made with --campaign or --bounced needs that here too.")
        elif bounced:
            result = privacy.suppress(store.warehouse, contacts, campaign, bounced=True)
            say(f"Marked {_counted(contacts)} as bounced{scope} ({result.added:,} new).")
            without = result.new_emails.count(None)
            moved = _many(len(result.new_emails) - without, "lead")
            say(f"{moved} took another address; {without:,} left without one.")
        else:
            result = privacy.suppress(store.warehouse, contacts, campaign)
            say(f"Suppressed {_counted(contacts)}{scope} ({result.added:,} new).")
            say(f"That keeps {_many(result.lead_count, 'lead')} out of the exports.")
    if show:
        rows = [
            (
                *(row["kind"], row["value"] or "(forgotten)", row["suppressed_at"]),
                *(row["campaign"], "bounced" if row["bounced"] else None),
            )
            for row in privacy.list_suppressions(store.warehouse).iter_rows(named=True)
            if campaign is None or row["campaign"] in (None, campaign)
        ]
        show_table(("kind", "value", "suppressed_at", "campaign", "bounced"), rows)


def forget(
    values: Annotated[list[str] | None, _VALUES] = None,
    files: _Files = None,
    region: _Region = None,
) -> None:
    """Erase contacts or people from the data folder for good, and suppress them."""
    from scrape_assets.service import privacy

    store = open_store()
    contacts = _contacts(store, values or [], files or [], region, with_people=True)
    result = privacy.forget(store, contacts)
    erasure = result.erasure
    say(
        f"Forgot {_counted(contacts)}: erased from {_many(len(erasure.tables), 'table')},"
        f" {_many(erasure.pages, 'stored page')} and {_many(len(erasure.files.changed), 'file')}."
    )
    _show_list("These exports outside the data folder held it; mend them", result.exports_elsewhere)
    _show_list("Check these files yourself, since they were not changed", erasure.files.to_check)
    if erasure.running:
        warn(f"Still running: {', '.join(erasure.running)}. Each run erases again as it ends.")


def lookup(
    value: Annotated[
        str, typer.Argument(metavar="VALUE", help="An email, a domain, a phone or a name.")
    ],
    region: _Region = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every row in full.")] = False,
) -> None:
    """Show all that is held on a contact, and where it came from."""
    from scrape_assets.service import privacy

    warehouse = open_store().warehouse
    contact = privacy.read_contacts(warehouse, [value], region=region, with_people=True).contacts[0]
    (_print_json if as_json else _show_holdings)(privacy.look_up(warehouse, contact))


def _contacts(
    store: "Store",
    arguments: list[str],
    files: list[Path],
    region: str | None,
    *,
    only_emails: bool = False,
    with_people: bool = False,
) -> list["Contact"]:
    from scrape_assets.service.privacy import read_contacts

    paths = [Path(each) for each in arguments if _names_a_file(each)]
    values = [each for each in arguments if not _names_a_file(each)]
    named = read_contacts(
        store.warehouse,
        values,
        files=[*files, *paths],
        region=region,
        only_emails=only_emails,
        with_people=with_people,
    )
    for problem in named.problems[:_PROBLEMS_SHOWN]:
        warn(f"Passed over: {problem}")
    if (more := len(named.problems) - _PROBLEMS_SHOWN) > 0:
        warn(f"Passed over {more:,} more.")
    return named.contacts


def _names_a_file(argument: str) -> bool:
    if "://" not in argument and argument.lower().endswith(_LIST_ENDINGS):
        return True
    try:
        return Path(argument).is_file()
    except OSError:
        return False


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _counted(contacts: list["Contact"]) -> str:
    kinds = Counter(contact.kind for contact in contacts)
    return ", ".join(_many(count, kind) for kind, count in kinds.items())


def _show_list(title: str, items: Iterable[object]) -> None:
    if lines := [f"  {item}" for item in items]:
        say("\n".join([f"\n{title}:", *lines]))


def _show_holdings(held: "Holdings") -> None:
    state = "forgotten" if held.forgotten else "suppressed" if held.suppressed else "not suppressed"
    say(f"{held.contact.value}: {state}")
    if not (held.rows or held.pages or held.files):
        say("Nothing is held on it.")
    for table, rows in held.rows.items():
        shown = [name for name in _LOOKUP_COLUMNS if name in rows and rows[name].count()]
        show_table(shown, rows.select(shown).head(_ROWS_SHOWN).iter_rows(), title=table)
        if rows.height > _ROWS_SHOWN:
            say(f"and {rows.height - _ROWS_SHOWN:,} more; --json shows all")
    _show_list("Stored pages", held.pages)
    _show_list("Files in the data folder", held.files)
    if not held.exports.is_empty():
        show_table(held.exports.columns, held.exports.iter_rows(), title="Exported to")


def _print_json(held: "Holdings") -> None:
    document = {
        "kind": held.contact.kind,
        "value": held.contact.value,
        "suppressed": held.suppressed,
        "forgotten": held.forgotten,
        "tables": {table: json.loads(rows.write_json()) for table, rows in held.rows.items()},
        "pages": held.pages,
        "files": [str(path) for path in held.files],
        "exports": json.loads(held.exports.write_json()),
    }
    print(json.dumps(document, indent=2))
