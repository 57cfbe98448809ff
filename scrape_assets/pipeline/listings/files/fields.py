"""Builds listings in `GIVEN_SCHEMA` from a batch of cells and its column map."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

import polars as pl

from scrape_assets.core.normalise.given import GIVEN_SCHEMA
from scrape_assets.core.normalise.text import blank_to_null, map_distinct
from scrape_assets.pages.closing import CLOSED_FOR_GOOD
from scrape_assets.pipeline.listings.files import layouts
from scrape_assets.pipeline.listings.files.labels import labels_in
from scrape_assets.pipeline.listings.files.mapping import ColumnMap
from scrape_assets.pipeline.listings.files.table import Batch
from scrape_assets.pipeline.listings.files.vocabulary import STILL_OPEN, header_key, meaning_of

_MULTI_VALUED = ("phone", "website", "email", "query")
_PERMANENTLY_CLOSED = f"(?i){CLOSED_FOR_GOOD}|closed[ _-]?down"
_YES = r"(?i)^(?:true|t|yes|y|x|1(?:\.0)?|closed|ja|wahr|oui|vrai|s[iíì]|sim|verdadero|vero|tak)$"
_NO = r"(?i)^(?:false|f|no|n|0(?:[.,]0+)?(?:e[+-]?0+)?|nein|falsch|non|faux|falso|n[aã]o|nie)$"
_MAP_LINK = (
    r"(?i)^(?:https?://)?(?:(?:www\.)?(?:google\.[a-z.]{2,6}|goo\.gl|bing\.com)/maps\b"
    r"|(?:maps\.(?:google\.[a-z.]{2,6}|app\.goo\.gl|apple\.com)|g\.page"
    r"|(?:www\.)?openstreetmap\.org)(?:[/?]|$))"
)
_PAIR = r"^[^0-9-]*(-?[0-9]+(?:[.,][0-9]+)?)[,; ][^0-9-]*(-?[0-9]+(?:[.,][0-9]+)?)[^0-9]*$"
_ROW_NUMBER = r"^0*[0-9]{1,7}(?:[.,]0+)?$"
# Under a plain "ID", even "C-1042" may be given to another business in the next file.
_ANY_COUNTER = r"^[^0-9]*[0-9 _.,/-]*$"
_PERSON_FIELDS = ("name", "first_name", "last_name", "title", "email", "phone")
_URL = r"""https?://[^\s"'\\<>\]}]+"""
_AT_GOOGLE = r"""https?://(?:www\.)?google\.[^\s"']+"""
_NULL = pl.lit(None, pl.String)


class _Cells:
    """A batch's columns by header. They are renamed: Polars reads some headers as patterns."""

    def __init__(self, batch: Batch, columns: ColumnMap) -> None:
        self._names = {header: f"c{index}" for index, header in enumerate(batch.columns)}
        self._fields = columns.fields
        self.frame = pl.DataFrame(
            {"line": pl.Series(batch.lines, dtype=pl.Int64)}
            | {self._names[header]: cells for header, cells in batch.columns.items()}
        )

    def __getitem__(self, header: str) -> pl.Expr:
        return pl.col(self._names[header]) if header in self._names else _NULL

    def each(self, field: str) -> list[pl.Expr]:
        return [blank_to_null(self[header]) for header in self._fields.get(field, ())] or [_NULL]

    def first(self, field: str) -> pl.Expr:
        return pl.coalesce(self.each(field))

    def lines(self, field: str) -> pl.Expr:
        return pl.concat_str(self.each(field), separator="\n", ignore_nulls=True)


def given_listings(batch: Batch, columns: ColumnMap, overrides: Mapping[str, str]) -> pl.DataFrame:
    """The batch in `GIVEN_SCHEMA`."""
    cells, layout = _Cells(batch, columns), columns.layout
    personal = {header for person in columns.people for header in person.own}
    values = {name: cells.first(name) for name in GIVEN_SCHEMA}
    values |= {name: cells.lines(name) for name in _MULTI_VALUED}
    links = {} if "website" in overrides else _map_links(cells, columns)
    if links:
        sites = (
            pl.when(links[h].is_null()).then(cells[h]) if h in links else cells[h]
            for h in columns.fields["website"]
        )
        values["website"] = pl.concat_str(
            map(blank_to_null, sites), separator="\n", ignore_nulls=True
        )
    values |= {
        "source": pl.lit(layout.source),
        "source_id": _source_id(cells, columns, chosen="source_id" in overrides),
        "given_id": cells.first("source_id"),
        "licence": cells.first("licence").fill_null(pl.lit(layout.licence, pl.String)),
        "address": pl.concat_str(
            cells.first("address"), *cells.each("address2"), separator="\n", ignore_nulls=True
        ),
        "closed": _closed(cells, columns),
        "extra": _extra(cells, columns, leaving=personal, adding=links),
        "people": _people(cells, columns, personal),
        "booking_url": _booking_url(cells, batch, layout.booking),
        "line": pl.col("line"),
        **_position(cells),
    }
    if layout is layouts.FOURSQUARE:
        # Of "Dining and Drinking > Cafe; Retail > Bakery", the first label's last step.
        label = values["category"].str.extract(r"""^[\['"]*([^;"\]]+?)(?:$|[;"\]]|'[,\]])""")
        values["category"] = label.str.replace("^.*> ", "")
    else:
        values["category"] = _category(cells)
    if layout is layouts.OWN_EXPORT:
        values["query"] = values["query"].str.replace_all("; ", "\n", literal=True)
    typed = (values[name].cast(kind).alias(name) for name, kind in GIVEN_SCHEMA.items())
    return cells.frame.with_columns(typed).select(GIVEN_SCHEMA.names())


def _source_id(cells: _Cells, columns: ColumnMap, *, chosen: bool) -> pl.Expr:
    """The first id that is not rounded, masked or a row number."""
    candidates = [_NULL]
    for header in columns.fields.get("source_id", ()):
        value = blank_to_null(cells[header])
        # Rounded by a spreadsheet, or masked by a scraper's free version.
        useless = r"^[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+$|\*\*"
        if columns.layout is layouts.PLAIN and not chosen:
            meaning = meaning_of(header)
            useless += f"|{_ANY_COUNTER if meaning and meaning.weak else _ROW_NUMBER}"
        candidates.append(pl.when(~value.str.contains(useless)).then(value))
    if columns.layout is layouts.GOSOM and not chosen:
        # Older exports have the place id only inside the link.
        link = next((each for each in columns.carried if header_key(each) == "link"), "")
        candidates.insert(0, cells[link].str.extract(r"!19s(ChIJ[\w-]+)"))
    source_id = pl.coalesce(candidates)
    if columns.layout is layouts.ALL_THE_PLACES:
        return pl.concat_str(cells["@spider"], source_id, separator="/")
    return source_id


def _map_links(cells: _Cells, columns: ColumnMap) -> dict[str, pl.Expr]:
    """Under a vague header such as "Link", a map page is where the row was found, not its site."""
    return {
        header: pl.when(cells[header].str.contains(_MAP_LINK)).then(cells[header])
        for header in columns.fields.get("website", ())
        if (meaning := meaning_of(header)) and meaning.weak
    }


def _category(cells: _Cells) -> pl.Expr:
    """A cell may hold a list or an object, whose labels are wanted."""
    each = cells.frame.with_columns(category=cells.first("category"))["category"]
    is_nested = each.str.contains(r"^[\[{]")
    if not is_nested.any():
        return cells.first("category")
    labels = map_distinct(each.filter(is_nested), labels_in)
    return pl.lit(each.clone().scatter(is_nested.arg_true(), labels))


def _closed(cells: _Cells, columns: ColumnMap) -> pl.Expr:
    flags = [
        cells[header].str.normalize("NFKC").str.contains(_NO).cast(pl.String)
        if header_key(header) in STILL_OPEN
        else blank_to_null(cells[header])
        for header in columns.fields.get("closed", ())
    ]
    flag, status = pl.coalesce(_NULL, *flags), cells.first("status")
    today = datetime.now(UTC).date().isoformat()
    signs = [
        flag.str.contains(f"{_PERMANENTLY_CLOSED}|{_YES}"),
        flag.str.contains(r"^[0-9]{4}(?:-[0-9]{2}|$)") & (flag.str.head(10) <= today),
        status.str.contains(_PERMANENTLY_CLOSED),
    ]
    # Under a bare "Status", "Closed" may be tonight's hours or a finished deal.
    if any(header_key(header) != "status" for header in columns.fields.get("status", ())):
        signs.append(status.str.to_lowercase() == "closed")
    return pl.any_horizontal(signs).fill_null(False)


def _position(cells: _Cells) -> dict[str, pl.Expr]:
    pair = cells.first("coordinates")
    return {
        name: pl.coalesce(cells.first(name), pair.str.extract(_PAIR, group))
        for group, name in enumerate(("latitude", "longitude"), start=1)
    }


def _booking_url(cells: _Cells, batch: Batch, wanted: str) -> pl.Expr:
    """A cell may hold JSON. Google's own booking pages are no link of the business's."""
    by_key = {header_key(header): header for header in batch.columns}
    given = [cells[by_key[key]] for key in map(header_key, wanted.split()) if key in by_key]
    texts = (cell.str.replace_all(r"\u0026", "&", literal=True) for cell in given)
    urls = (text.str.replace_all(_AT_GOOGLE, "").str.extract(_URL, 0) for text in texts)
    return pl.coalesce(_NULL, *urls)


def _people(cells: _Cells, columns: ColumnMap, personal: set[str]) -> pl.Expr:
    # In our own export, a person's columns are all read, and made anew.
    is_ours = columns.layout is layouts.OWN_EXPORT
    people = [
        pl.struct(
            [
                blank_to_null(cells[person.fields.get(name, "")]).alias(name)
                for name in _PERSON_FIELDS
            ],
            extra=_extra(cells, columns, leaving=personal if is_ours else personal - {*person.own}),
        ).struct.json_encode()
        for person in columns.people
    ]
    return pl.format("[{}]", pl.concat_str(people, separator=",")) if people else _NULL


def _extra(
    cells: _Cells,
    columns: ColumnMap,
    *,
    leaving: set[str],
    adding: Mapping[str, pl.Expr] | None = None,
) -> pl.Expr:
    """The carried columns as a JSON object, with the values that lost to a better column."""
    values = {header: cells[header] for header in columns.carried if header not in leaving}
    values |= adding or {}
    if columns.layout is layouts.PLAIN:
        for name, headers in columns.fields.items():
            for header in headers[1:] if name not in (*_MULTI_VALUED, "address2") else ():
                lost = cells[header] != cells.first(name)
                values.setdefault(header, pl.when(lost).then(cells[header]))
    if columns.layout is layouts.OWN_EXPORT:
        values = {header.removeprefix("extra/"): value for header, value in values.items()}
    members = [
        pl.when(value.is_not_null()).then(
            pl.lit(json.dumps(header, ensure_ascii=False))
            + pl.struct(v=value).struct.json_encode().str.slice(4).str.head(-1)
        )
        for header, value in values.items()
    ]
    body = pl.concat_str(members or [_NULL], separator=",", ignore_nulls=True)
    return pl.when(body != "").then(pl.lit("{") + body + pl.lit("}"))
