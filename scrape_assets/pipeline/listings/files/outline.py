"""What a form needs to choose a file's sheet and columns, even if it cannot be imported yet."""

from contextlib import suppress

from scrape_assets.core.campaign.sources import FIELDS, FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.core.models import Record
from scrape_assets.core.wording import Message
from scrape_assets.pipeline.listings.files.formats import ZIP_MARK, checked_head
from scrape_assets.pipeline.listings.files.reader import ListingsFile, Preview, open_listings
from scrape_assets.pipeline.listings.files.table import after_titles, unique_headers

_ROWS_SHOWN = 3
_CELL_CHARS = 200


class Outline(Record):
    preview: Preview | None
    """Null if there is a `problem`."""
    problem: Message | None
    """Why the file cannot be imported with these overrides."""
    sheets: list[str]
    """A workbook's visible sheets."""
    fields: list[str]
    """What a column can be read as."""
    headers: list[str]
    """In the file's order. Empty if the format fixes its fields, or no table was reached."""
    is_header_guessed: bool
    """Whether no heading was recognised, so that `headers` may be a row of data."""
    cells: list[list[str]]
    """The first rows under `headers`, as the file has them."""
    mapping: dict[str, str]
    """Field -> header, as far as that is settled."""


def outline_file(source: FileSource, region: str | None) -> Outline:
    file, preview, error = _attempt(source, region)
    is_guessed = bool(file is None and error and error.key == "columns")
    if is_guessed:
        # Read by number, a table needs no header row.
        file, _, later = _attempt(source.model_copy(update={"columns": {"name": "1"}}), region)
        if later and later.key == "sheet":
            error = later
    start = file.first_cells if file else {}
    headers = list(start)
    rows = [[cell or "" for cell in row] for row in zip(*start.values(), strict=True)]
    mapping = file.columns.best_headers if file else {}
    if is_guessed and rows:
        at = after_titles(rows)
        headers, rows, mapping = unique_headers(rows[at]), rows[at + 1 :], {}
    if error and error.key:
        mapping.pop(error.key.removeprefix("columns."), None)
    return Outline(
        preview=preview,
        problem=str(error) if error else None,
        sheets=_sheets(source),
        fields=list(FIELDS),
        headers=headers,
        is_header_guessed=is_guessed and bool(headers),
        cells=[[cell[:_CELL_CHARS] for cell in row] for row in rows[:_ROWS_SHOWN]],
        mapping=mapping,
    )


def _attempt(
    source: FileSource, region: str | None
) -> tuple[ListingsFile | None, Preview | None, InputError | None]:
    """The file if it could be opened, and its preview or else what stopped that."""
    file = None
    try:
        with open_listings(source, region=region) as file:
            return file, file.preview(region=region), None
    except InputError as error:
        return file, None, error


def _sheets(source: FileSource) -> list[str]:
    from scrape_assets.pipeline.listings.files.xlsx import open_xlsx

    # Whatever keeps the workbook shut is already the outline's problem.
    with suppress(InputError, OSError):
        if checked_head(source.file).startswith(ZIP_MARK):
            with open_xlsx(source.file) as book:
                return [sheet.name for sheet in book.sheets if not sheet.hidden]
    return []
