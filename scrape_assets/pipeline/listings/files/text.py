"""Opens a text file and reads its lines. A byte that does not decode is an error."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from scrape_assets.core.encoding import AmbiguousEncodingError, code_pages, detect_encoding
from scrape_assets.core.errors import blaming
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit


@contextmanager
def open_text(path: Path, region: str | None, encoding: str | None = None) -> Iterator[TextIO]:
    """Without an `encoding`, it is detected among Unicode and the code pages of `region`."""
    try:
        with path.open("rb") as raw:
            encoding = encoding or detect_encoding(raw, code_pages(region))
    except AmbiguousEncodingError as doubt:
        with blaming("encoding"):
            raise UnreadableError(
                f"is not Unicode, and may be in {' or '.join(doubt.args)};"
                f" set {Phrase.REGION_OR_ENCODING}, or save it as UTF-8"
            ) from None
    if encoding is None:
        raise UnreadableError(
            "is neither text nor a workbook, Parquet or OpenStreetMap file; save it as CSV or XLSX"
        )
    try:
        with path.open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError:
        raise _undecodable(path, encoding) from None


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    number = 0
    while line := file.readline(limits.ROW_CHARS + 1):
        number += 1
        if len(line) > limits.ROW_CHARS:
            raise past_limit("the line", limits.ROW_CHARS, "characters", number)
        yield number, line


def _undecodable(path: Path, encoding: str) -> UnreadableError:
    """Python decodes in blocks, so the line is found as the first where two handlers differ."""
    with (
        suppress(UnicodeError),
        path.open(encoding=encoding, errors="replace") as replaced,
        path.open(encoding=encoding, errors="backslashreplace") as escaped,
    ):
        for (number, line), shown in zip(numbered_lines(replaced), escaped, strict=False):
            if line != shown:
                at = next(at for at, each in enumerate(line) if each != shown[at])
                excerpt = "".join(filter(str.isprintable, shown[max(at - 20, 0) : at + 20]))
                return UnreadableError(
                    f'line {number}: is not in the encoding {encoding} (at "{excerpt}");'
                    " retype that text, or save the whole file as UTF-8"
                )
    return UnreadableError(f"is not in the encoding {encoding}")
