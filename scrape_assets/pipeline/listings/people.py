"""Makes the rows of `listing_people` from the people in files' rows."""

from collections.abc import Iterator

import polars as pl

from scrape_assets.core.normalise.phones import read_phones
from scrape_assets.core.normalise.text import tidy
from scrape_assets.pages.emails.syntax import addresses_in
from scrape_assets.pages.people.names import Name, name_key, split_name
from scrape_assets.pages.people.roles import read_role
from scrape_assets.pages.records import Standing
from scrape_assets.pipeline.run import RunContext
from scrape_assets.warehouse.tables.people import LISTING_PEOPLE

_NOBODY = ("", "[not provided]", "n/a", "na", "unknown", "-", "[forgotten]")
_LONGEST_NAME = 120
_ROWS_PER_FRAME = 50_000
_TEXTS = ("name", "first_name", "last_name", "title", "email", "phone")
_PEOPLE = pl.List(pl.Struct(dict.fromkeys((*_TEXTS, "extra"), pl.String)))


def listing_people(run: RunContext, given: pl.DataFrame, kept: pl.Series) -> pl.DataFrame:
    """`given` has `listing_id`, `country` and `people`. The listings `kept` keep their own."""
    if not run.campaign.people:
        return LISTING_PEOPLE.frame()
    frames = [
        pl.DataFrame(list(_rows(part)), {**LISTING_PEOPLE.schema, "key": pl.String}, orient="row")
        for part in (given.clear(), *given.iter_slices(_ROWS_PER_FRAME))
    ]
    rows = (
        pl.concat(frames)
        .sort("listing_id", "rank", maintain_order=True)
        .unique(["listing_id", "key", "email"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("listing_id"))
        .drop("key")
    )
    if kept.is_empty():
        return rows
    stored = run.warehouse.read(LISTING_PEOPLE, run.campaign.name)
    return pl.concat([rows, stored.filter(pl.col("listing_id").is_in(kept.implode()))])


def _rows(given: pl.DataFrame) -> Iterator[dict[str, object]]:
    people = (
        given.select("listing_id", "country", pl.col("people").str.json_decode(_PEOPLE))
        .explode("people")
        .unnest("people")
    )
    people = people.with_columns(tidy(people[name]) for name in _TEXTS)
    for person in people.iter_rows(named=True):
        if not (name := name_of(person["name"], person["first_name"], person["last_name"])):
            continue
        title = person["title"]
        role = read_role(title) if title else None
        standing = role.standing if role else Standing.NONE
        phones = read_phones(person["phone"], person["country"])[0] if person["phone"] else []
        yield {
            "listing_id": person["listing_id"],
            "name": name.full,
            "first_name": name.first,
            "last_name": name.last,
            "title": title or None,
            "is_leader": standing.leads,
            "email": next(iter(addresses_in((person["email"] or "").lower())), None),
            "phone": next(iter(phones), None),
            "rank": -standing if standing.leads else 0,
            "extra": person["extra"],
            "key": name_key(name.full),
        }


def name_of(whole: str | None, first: str | None, last: str | None) -> Name | None:
    """The parts have been through `tidy`."""
    whole, first, last = (
        "" if text.lower() in _NOBODY or len(text) > _LONGEST_NAME or "@" in text else text
        for text in (whole or "", first or "", last or "")
    )
    if first and last:
        first = split_name(first).full or first
        return Name(f"{first} {last}", first, last)
    if last and not whole:
        return Name(last, None, last)
    name = split_name(whole or first)
    return name if name.full else None
