"""Reads or previews a listings file of any format."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice

import polars as pl
from pydantic import JsonValue

from scrape_assets.core.campaign.sources import FIELDS, FileSource
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.models import Record
from scrape_assets.core.normalise.given import GIVEN_SCHEMA, GivenBatch, given_frames
from scrape_assets.core.normalise.identity import fold, identify
from scrape_assets.core.normalise.listings import normalise
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.fields import given_listings
from scrape_assets.pipeline.listings.files.formats import Native, Tabular, open_format
from scrape_assets.pipeline.listings.files.layouts import PLAIN, layout_of
from scrape_assets.pipeline.listings.files.length import check_length, too_long
from scrape_assets.pipeline.listings.files.limits import UnreadableError, errors_naming
from scrape_assets.pipeline.listings.files.mapping import ColumnMap, check_unambiguous, map_columns
from scrape_assets.pipeline.listings.files.records import with_json_expanded
from scrape_assets.pipeline.listings.files.reviews import split_reviews, without_reviewers
from scrape_assets.pipeline.listings.files.table import Batch
from scrape_assets.pipeline.listings.files.vocabulary import meaning_of

_FIRST_CELLS = 15
_HEADERS_SHOWN = 15
_ROWS_SHOWN = 5
_REJECTIONS_SHOWN = 10
_SAMPLE_COLUMNS = (
    *("name", "address", "city", "state", "postcode", "country", "phone", "website", "email"),
    *("category", "rating", "review_count", "latitude", "longitude", "closed", "warnings"),
)


class Rejection(Record):
    line: int | None
    reason: str
    content: str
    """The start of its cells, on one line."""


class Preview(Record):
    format: str
    is_in_code_page: bool
    """Whether it is text, and not Unicode."""
    layout: str | None
    """The tool whose export the file is, if it is a known one."""
    fields: list[str]
    """What a column can be read as."""
    headers: list[str]
    mapping: dict[str, str]
    """Field -> header. Empty where the format fixes the fields."""
    unmapped: list[str]
    """Headers that are carried to the export as they are."""
    rows: list[dict[str, JsonValue]]
    """The first listings, as they would be stored."""
    rows_checked: int
    """How many rows at the start of the file were read."""
    rejected_count: int
    """How many of those would be set aside."""
    rejected: list[Rejection]
    """The first of these."""


class ListingsFile:
    """An open file. `columns` grows as it is read, since a JSON key may first come late."""

    def __init__(self, source: FileSource, content: Tabular | Native) -> None:
        self._source = source
        self._content = content
        self._encoding = (content.encoding if isinstance(content, Tabular) else None) or "utf-8"
        is_utf8 = self._encoding.startswith("utf-8")
        self.format = content.format if is_utf8 else f"{content.format}, {self._encoding}"
        self.is_in_code_page = not self._encoding.startswith("utf")
        self.layout = content.source if isinstance(content, Native) else None
        """The tool or project whose export this is."""
        self.columns = ColumnMap(PLAIN, {}, [], [])
        self.first_cells: dict[str, list[str | None]] = {}
        """Header -> the top of its column. Known even if the columns cannot be mapped."""
        self._ids_unused = False
        self._review_headers: list[str] = []
        if isinstance(content, Native) and source.columns:
            raise UnreadableError(
                f"has fixed fields ({content.format}), so {Phrase.COLUMN_CHOICES} do not apply"
            )

    def batches(self, *, at_most: int | None = None) -> Iterator[GivenBatch]:
        """`at_most` limits the listings read from an OpenStreetMap or Overture file."""
        count = 0
        if isinstance(self._content, Native):
            for frame in given_frames(islice(self._content.listings, at_most)):
                yield frame.with_columns(line=pl.int_range(pl.len()) + count + 1), []
                count += frame.height
            return
        has_reviews = False
        for batch in self._content.batches:
            count += len(batch.lines) + len(batch.rejected)
            if count > limits.ROWS:
                raise too_long()
            given = self._given(batch) if batch.columns else GIVEN_SCHEMA.to_frame()
            headers, has_reviews = list(batch.columns), has_reviews or bool(self._review_headers)
            rejected = [
                without_reviewers(row, headers, has_reviews=has_reviews) for row in batch.rejected
            ]
            yield given, rejected

    def _given(self, batch: Batch) -> pl.DataFrame:
        overrides, known = self._source.columns, self.columns
        layout = known.layout if known.fields else layout_of(list(batch.columns))
        batch = with_json_expanded(batch, layout.json_column) if layout.json_column else batch
        if not self.first_cells:
            self.first_cells = {
                header: cells.head(_FIRST_CELLS).to_list()
                for header, cells in batch.columns.items()
            }
        headers = list(dict.fromkeys(chain(batch.columns, *known.fields.values())))
        if known.fields and layout is PLAIN:
            # A header's meaning can depend on the others, so those seen before still count.
            headers += [h for h in known.carried if meaning_of(h) and h not in headers]
        self.columns = map_columns(headers, layout, overrides)
        self.layout = None if layout is PLAIN else layout.source
        check_unambiguous(self.columns, batch)
        batch, reviews, self._review_headers = split_reviews(batch)
        given = given_listings(batch, self.columns, overrides).with_columns(reviews=reviews)
        self._ids_unused = given.height > 0 and given["source_id"].count() == 0
        return given

    def preview(self, *, region: str | None) -> Preview:
        """Reads the first batch, so it takes the place of `batches`."""
        nothing: GivenBatch = GIVEN_SCHEMA.to_frame(), []
        given, unreadable = next(self.batches(at_most=_ROWS_SHOWN), nothing)
        listings, unusable = normalise(given, region=region)
        rejected = sorted(unreadable + unusable, key=lambda row: row.line or 0)
        columns = self.columns
        mapped = [header for headers in columns.fields.values() for header in headers]
        return Preview(
            format=self.format,
            is_in_code_page=self.is_in_code_page,
            layout=self.layout,
            fields=list(FIELDS),
            mapping=columns.best_headers,
            unmapped=[header for header in columns.carried if header not in mapped],
            headers=list(dict.fromkeys(mapped + columns.carried + columns.left_out)),
            rows=listings.head(_ROWS_SHOWN).select(_SAMPLE_COLUMNS).to_dicts(),
            rows_checked=given.height + len(unreadable),
            rejected_count=len(rejected),
            rejected=list(map(_rejection, rejected[:_REJECTIONS_SHOWN])),
        )

    def describe(self) -> list[str]:
        """Lines that show the user how the file is being read."""
        layout = f", {self.layout} layout" if self.layout else ""
        lines = [f"Reading {self._source.file.name} ({self.format}{layout})"]
        if not self._source.encoding and self.is_in_code_page:
            lines.append(
                f"The file is not Unicode, and was taken to be {self._encoding}."
                f" If letters look wrong, {Phrase.REGION_OR_ENCODING} settles it"
            )
        columns = self.columns
        if columns.fields:
            pairs = (f"{name} <- {_abridged(headers)}" for name, headers in columns.fields.items())
            lines.append(f"Columns: {'; '.join(pairs)}")
        if people := [header for each in columns.people for header in each.fields.values()]:
            lines.append(f"People: {_abridged(people)}")
        if reviews := self._review_headers:
            lines.append(f"Reviews, kept without their authors: {_abridged(_tops(reviews))}")
        if carried := [header for header in columns.carried if header not in reviews]:
            lines.append(f"Carried to the export: {_abridged(carried)}")
        if left_out := [header for header in columns.left_out if header not in reviews]:
            lines.append(f"Left out: {_abridged(_tops(left_out))}")
        if columns.fields and "name" not in columns.fields and columns.carried:
            lines.append(f"No column was taken as the name: choose one {Phrase.NAME_COLUMN}")
        if self._ids_unused and columns.layout is PLAIN and "source_id" in columns.fields:
            lines.append(
                f"{_abridged(columns.fields['source_id'])} may only count rows, so listings are"
                f" told apart by name and place; {Phrase.ID_COLUMN} makes it their lasting id"
            )
        return lines


def _rejection(row: RejectedRow) -> Rejection:
    # `source` is the importer's own name for the layout, not a cell.
    values = (value for key, value in row.content.items() if key != "source")
    cells = chain.from_iterable(each if isinstance(each, list) else [each] for each in values)
    content = " · ".join(str(cell) for cell in cells if cell)[:200]
    return Rejection(
        line=row.line, reason=row.reason, content=content.encode(errors="replace").decode()
    )


def _tops(headers: list[str]) -> list[str]:
    return list(dict.fromkeys(header.partition("/")[0] for header in headers))


def _abridged(headers: list[str]) -> str:
    shown = ("".join(filter(str.isprintable, header[:40])) for header in headers[:_HEADERS_SHOWN])
    more = len(headers) - _HEADERS_SHOWN
    return ", ".join(shown) + (f" and {more} more" if more > 0 else "")


@contextmanager
def open_listings(source: FileSource, *, region: str | None = None) -> Iterator[ListingsFile]:
    """Any fault in the file, on opening or while reading, raises an `InputError` that names it."""
    with errors_naming(source.file), ExitStack() as stack:
        content = open_format(source, region, stack)
        if isinstance(content, Tabular) and content.is_too_long:
            check_length(source.file, content.is_too_long)
        yield ListingsFile(source, content)


def read_listings(source: FileSource, *, region: str | None = None) -> pl.DataFrame:
    """A file's usable rows, normalised, with the columns of `raw_listings` that a file gives."""
    with open_listings(source, region=region) as file:
        given = chain([GIVEN_SCHEMA.to_frame()], (frame for frame, _ in file.batches()))
        rows = pl.concat(normalise(frame, region=region)[0] for frame in given)
    rows = fold(identify(rows.drop("people", "reviews")))
    return rows.drop("line", "keep_days", "given_id", "fingerprint")


def preview_file(source: FileSource, *, region: str | None = None) -> Preview:
    """Import only the start of the file. Raises `InputError` if it cannot be imported."""
    with open_listings(source, region=region) as file:
        return file.preview(region=region)
