"""Maps a file's columns to listing fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scrape_assets.core.campaign.sources import FIELDS
from scrape_assets.core.errors import blaming
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files.layouts import PLAIN, Layout
from scrape_assets.pipeline.listings.files.limits import UnreadableError
from scrape_assets.pipeline.listings.files.people import PersonColumns, person_columns
from scrape_assets.pipeline.listings.files.reviews import review_headers
from scrape_assets.pipeline.listings.files.table import KEY_FIELDS, Batch, no_usable_column
from scrape_assets.pipeline.listings.files.vocabulary import (
    STILL_OPEN,
    Meaning,
    header_key,
    meaning_of,
)


@dataclass(frozen=True)
class ColumnMap:
    layout: Layout
    fields: dict[str, list[str]]
    """Field -> its headers, best first."""
    carried: list[str]
    """Headers that go to the export as they are."""
    left_out: list[str]
    people: list[PersonColumns] = field(default_factory=list)

    @property
    def best_headers(self) -> dict[str, str]:
        return {name: headers[0] for name, headers in self.fields.items()}


def map_columns(headers: Sequence[str], layout: Layout, overrides: Mapping[str, str]) -> ColumnMap:
    chosen = {name: _overridden(name, header, headers) for name, header in overrides.items()}
    taken = {header for each in chosen.values() for header in each}
    unwanted = set(map(header_key, layout.left_out.split()))
    of_reviews = [header for header in review_headers(headers) if header not in taken]
    taken.update(of_reviews)
    free = [header for header in headers if header not in taken]
    by_key = {header_key(header): header for header in reversed(free)}
    for name, known in layout.fields.items():
        keys = dict.fromkeys(map(header_key, known.split()))
        chosen.setdefault(name, [by_key[key] for key in keys if key in by_key])
        taken.update(chosen[name])
    left_out = [header for header in free if header_key(header.partition("/")[0]) in unwanted]
    taken.update(left_out)
    rest = [header for header in free if header not in taken]
    people = person_columns(rest)
    chosen = _by_header_name(rest, people) | chosen
    if not chosen.get("address"):
        chosen |= {part: [] for part in ("house_number", "address2") if part not in overrides}
    fields = {name: chosen[name] for name in FIELDS if chosen.get(name)}
    if not any(name in fields for name in KEY_FIELDS):
        raise no_usable_column(headers)
    # Id and status columns are exported too, since only part of what they say is read.
    used = {h for name, each in fields.items() if name not in ("source_id", "status") for h in each}
    used.update(left_out, of_reviews)
    kept = {*STILL_OPEN, *layout.also_carried.split()}
    carried = [header for header in headers if header not in used or header_key(header) in kept]
    return ColumnMap(layout, fields, carried, left_out, people)


def check_unambiguous(columns: ColumnMap, batch: Batch) -> None:
    """Refuse two columns that are both called the name and disagree."""
    first, *others = columns.fields.get("name") or [""]
    for other in others if columns.layout is PLAIN else ():
        same_header = header_key(re.sub(r" \(\d+\)$", "", other)) == header_key(first)
        present = first in batch.columns and other in batch.columns
        if same_header and present and (batch.columns[first] != batch.columns[other]).any():
            with blaming("columns.name"):
                raise UnreadableError(
                    f"two columns, {first!r} and {other!r}, could be the business's name."
                    f" Choose one {Phrase.ONE_NAME_COLUMN}"
                )


def _overridden(name: str, wanted: str, headers: Sequence[str]) -> list[str]:
    if not wanted:
        return []
    key = header_key(wanted)
    matches = [header for header in headers if header == wanted] or [
        header for header in headers if key and header_key(header) == key
    ]
    if matches:
        return matches[:1]
    if re.fullmatch("[0-9]{1,4}", wanted) and 0 < int(wanted) <= len(headers):
        return [headers[int(wanted) - 1]]
    found = ", ".join(repr(header[:30]) for header in headers[:40])
    with blaming(f"columns.{name}"):
        raise UnreadableError(
            f"has no column {wanted!r}, which {Phrase.COLUMN_GIVEN} for {name} (found {found})"
        )


def _by_header_name(headers: Sequence[str], people: list[PersonColumns]) -> dict[str, list[str]]:
    """A person's email and phone also reach the business, after its own. Their town does not."""
    personal = {header for person in people for header in person.own}
    candidates: dict[str, list[tuple[Meaning, str]]] = {}
    for header in headers:
        meaning = meaning_of(header)
        if meaning and (header not in personal or meaning.field in ("email", "phone", "source_id")):
            candidates.setdefault(meaning.field, []).append((meaning, header))
    fields = {}
    for name, found in candidates.items():
        found.sort(key=lambda each: (each[0].weak, each[1] in personal, each[0].rank))
        fields[name] = [header for meaning, header in found if not meaning.weak] or [found[0][1]]
    return fields
