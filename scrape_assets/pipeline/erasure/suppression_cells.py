"""The cells of a file of contacts to suppress, less those that name the user as a mail's sender."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from scrape_assets.core.listing import RejectedRow
from scrape_assets.pipeline.listings.files.delimited import split_rows
from scrape_assets.pipeline.listings.files.formats import ZIP_MARK, checked_head
from scrape_assets.pipeline.listings.files.text import numbered_lines, open_text
from scrape_assets.pipeline.listings.files.vocabulary import header_key

_DELIMITERS = ",;\t|"
_DELIMITER = re.compile(f"[{_DELIMITERS}]")
_SENDER = re.compile(
    r"(?:(?:envelope|header|e?mail|sent|original|x)?(?:from|sender)|replyto|returnpath|errorsto"
    r"|sentby|sending|absender|afzender|expediteur|remitente|remetente|mittente)"
    r"(?:e?mail)?(?:address|account|box|domain|number|phone)?"
)
_HOLDS_DATA = re.compile(r"@|[0-9]{4}")
# A line of a mail's header, or a member of a JSON object.
_LABELLED = re.compile(r'^([\w-]{1,40}):.*|"([\w -]{1,40})"\s*:\s*"(?:[^"\\]++|\\.)*+"')


class Cells:
    """Of a text file, or of every sheet of a workbook, headers included."""

    def __init__(self, path: Path, region: str | None) -> None:
        self._path, self._region = path, region
        self.senders: dict[str, None] = {}
        """The headers and labels whose values have been left out so far."""

    def __iter__(self) -> Iterator[str]:
        if checked_head(self._path).startswith(ZIP_MARK):
            from scrape_assets.pipeline.listings.files.xlsx import open_xlsx

            with open_xlsx(self._path) as book:
                for sheet in book.sheets:
                    yield from self._of_table(cells for _, cells in book.rows(sheet))
        else:
            with open_text(self._path, self._region) as file:
                for cell in self._of_table(self._text_rows(numbered_lines(file))):
                    yield from re.split(f"[{_DELIMITERS}\n]", cell)

    def _text_rows(self, lines: Iterator[tuple[int, str]]) -> Iterator[list[str]]:
        for _, line in lines:
            cells = _DELIMITER.split(_LABELLED.sub(self._unless_sender, line))
            yield cells
            if _sender_columns(cells):
                # From here on a cell's position matters, and so do quotes.
                delimiter = max(_DELIMITERS, key=line.count)
                for row in split_rows(lines, delimiter):
                    if isinstance(row, RejectedRow):
                        yield str(row.content["text"]).split(delimiter)
                    else:
                        yield row[1]

    def _unless_sender(self, labelled: re.Match[str]) -> str:
        if not _SENDER.fullmatch(header_key(label := labelled[1] or labelled[2])):
            return labelled[0]
        self.senders[label] = None
        return ""

    def _of_table(self, rows: Iterable[list[str]]) -> Iterator[str]:
        left_out: dict[int, str] = {}
        for cells in rows:
            if not left_out:
                left_out = _sender_columns(cells)
                self.senders |= dict.fromkeys(left_out.values())
            yield from (cell for column, cell in enumerate(cells) if column not in left_out)


def _sender_columns(cells: list[str]) -> dict[int, str]:
    if any(map(_HOLDS_DATA.search, cells)):
        return {}
    headers = (cell.strip(' \r\n\ufeff"') for cell in cells)
    return {n: header for n, header in enumerate(headers) if _SENDER.fullmatch(header_key(header))}
