"""The cells of an XLSX workbook, streamed.

The usual readers load every string, or a sheet's whole rectangle, before giving a row. That rules
out a quick preview, and lets one far-off cell exhaust memory.
"""

import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import cast
from zipfile import BadZipFile, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.length import exceeds_limit
from scrape_assets.pipeline.listings.files.limits import UnreadableError, past_limit
from scrape_assets.pipeline.listings.files.table import Row

_CHUNK_BYTES = 1 << 16
_BUILT_IN_FORMATS = {
    **dict.fromkeys(map(str, (*range(14, 23), 45, 46, 47)), "yyyy-mm-dd"),
    "9": "0%",
    "10": "0.00%",
    "11": "0.00E+00",
}
_DAMAGE = (BadZipFile, zlib.error, EOFError, etree.LxmlError, LookupError, ValueError, RuntimeError)
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|[_*].')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LONGEST_LINK_TAG = 4096
_LINK_TAG = re.compile(rb"hyperlink ([^<>]{1,%d})>" % _LONGEST_LINK_TAG)
_ATTRIBUTE = re.compile(r'\b(id|ref)="([^"]*)"')
_SHORTEST_ROW = len("<row><c><v>1</v></c></row>")
# A value that starts with an escape may be only white space.
_FILLED = re.compile(r"<(?:\w+:)?[vt](?: [^<>]*)?(?<!/)>\s*+(?!&#|_x)[^<]")
_LINK_FORMULA = re.compile(r'(?i)HYPERLINK\("([^"]+)"')


@dataclass(frozen=True, slots=True)
class Worksheet:
    name: str
    part: str
    hidden: bool


class Xlsx:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        if sum(entry.file_size for entry in archive.infolist()) > limits.UNPACKED_BYTES:
            raise past_limit("its unpacked size", limits.UNPACKED_BYTES // limits.GIB, "GiB")
        book = next(iter(self._related("", "officeDocument").values()), "")
        if not re.search(r"workbook[^/]*\.xml$", book):
            raise UnreadableError(
                "is a ZIP archive but not an XLSX workbook; unpack it, or save it as XLSX or CSV"
            )
        self.part = book
        parts = self._related(book, "worksheet")
        self.sheets = [
            Worksheet(sheet.get("name", ""), parts[key], sheet.get("state", "visible") != "visible")
            for sheet in self._elements(book, "sheet")
            if (key := _relation_of(sheet)) in parts
        ]
        from_1904 = any(
            each.get("date1904") in ("1", "true") for each in self._elements(book, "workbookPr")
        )
        self._epoch = datetime.fromisoformat("1904-01-01" if from_1904 else "1899-12-30")
        self._formats = self._number_formats(book)
        self._strings: list[str] = []
        self._string_parts = list(self._related(book, "sharedStrings").values())
        self._unread_strings = (
            _text_of(item) for part in self._string_parts for item in self._elements(part, "si")
        )

    def rows(self, sheet: Worksheet, link_columns: frozenset[int] = frozenset()) -> Iterator[Row]:
        """In `link_columns`, a label such as "Visit site" is replaced by its hyperlink."""
        with reporting_damage():
            yield from self._rows(sheet, link_columns)

    def has_too_many_rows(self, sheets: list[Worksheet], *, skipped: int) -> bool:
        """Counts the rows that hold something. Markup is far quicker to search than to parse."""
        size = sum(self._archive.getinfo(sheet.part).file_size for sheet in sheets)
        if size < _SHORTEST_ROW * limits.ROWS:
            return False
        with reporting_damage():
            filled = chain.from_iterable(self._filled(sheet.part, "row") for sheet in sheets)
            if not exceeds_limit(filled, skipped=skipped):
                return False
            if all(all(self._filled(part, "si")) for part in self._string_parts):
                return True
        # Some of those rows may hold only a blank shared string.
        rows = chain.from_iterable(map(self.rows, sheets))
        return exceeds_limit(("".join(cells).strip() for _, cells in rows), skipped=skipped)

    def _filled(self, part: str, name: str) -> Iterator[re.Match[str] | None]:
        """The first value in each element called `name`."""
        end, rest = re.compile(rf"<(?:/(?:\w+:)?{name}|{name} ?/)>"), ""
        with TextIOWrapper(self._archive.open(part), "utf-8", errors="replace") as file:
            while chunk := file.read(_CHUNK_BYTES):
                *whole, rest = end.split(rest[-_CHUNK_BYTES:] + chunk)
                yield from map(_FILLED.search, whole)

    def _rows(self, sheet: Worksheet, link_columns: frozenset[int]) -> Iterator[Row]:
        links = cache(partial(self._links, sheet))
        number = 0
        for row in self._elements(sheet.part, "row"):
            number = int(row.get("r") or number + 1)
            cells: list[str] = []
            column = -1
            for cell in row:
                reference = cell.get("r")
                column = _column_of(reference.rstrip("0123456789")) if reference else column + 1
                if not len(cell) or not (text := self._value(cell)):
                    continue
                if column >= limits.COLUMNS:
                    raise past_limit("the row", limits.COLUMNS, "columns", number)
                if column in link_columns and "." not in text:
                    formula = _LINK_FORMULA.search(cell.findtext("{*}f") or "")
                    text = formula[1] if formula else links().get(reference or "", text)
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            if cells:
                yield number, cells

    def _value(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return _text_of(cell)
        last = cell[-1]
        value = (last.text if str(last.tag).endswith("}v") else cell.findtext("{*}v")) or ""
        if not value:
            return ""
        if kind == "s":
            return self._string(int(value))
        if kind == "n":
            return self._number(value, self._formats.get(cell.get("s", "0"), ""))
        if kind == "b":
            return "true" if value == "1" else "false"
        return _unescaped(value)

    def _string(self, index: int) -> str:
        while len(self._strings) <= index:
            text = next(self._unread_strings, None)
            if text is None:
                raise ValueError("a cell's text is missing")
            self._strings.append(text)
        return self._strings[index]

    def _number(self, stored: str, shape: str) -> str:
        """A number as its format shows it, where that changes its meaning."""
        number = float(stored)
        if shape == "date" and 0 <= number < 2_900_000:
            moment = self._epoch + timedelta(seconds=round(number * 86_400))
            return str(moment.time() if number < 1 else moment).removesuffix(" 00:00:00")
        if shape == "percent":
            return f"{number * 100:.12g}%"
        # Digits past the sixth are zeros when the number was typed or pasted already rounded.
        if shape == "scientific" and number >= 1e9 and float(f"{number:.5E}") == number:
            return f"{number:.5E}"
        if not number.is_integer() or abs(number) >= 1e15:
            return stored if stored.isdigit() else f"{number:.15G}"
        return str(int(number)).zfill(len(shape) if shape.isdigit() else 0)

    def _number_formats(self, book: str) -> dict[str, str]:
        for part in self._related(book, "styles").values():
            codes = _BUILT_IN_FORMATS | {
                each.get("numFmtId", ""): each.get("formatCode", "")
                for formats in self._elements(part, "numFmts")
                for each in formats
            }
            return {
                str(index): _shape(codes.get(style.get("numFmtId", ""), ""))
                for styles in self._elements(part, "cellXfs")
                for index, style in enumerate(styles)
            }
        return {}

    def _links(self, sheet: Worksheet) -> dict[str, str]:
        targets = self._related(sheet.part, "hyperlink")
        if not targets:
            return {}
        links: dict[str, str] = {}
        # Hyperlinks come after the rows, which are far quicker to search than to parse.
        with self._archive.open(sheet.part) as file:
            text = b""
            while chunk := file.read(_CHUNK_BYTES):
                text = text[-_LONGEST_LINK_TAG:] + chunk
                for tag in _LINK_TAG.findall(text):
                    found = dict(_ATTRIBUTE.findall(tag.decode(errors="replace")))
                    if found.get("id") in targets:
                        links[found.get("ref", "")] = targets[found["id"]]
        return links

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """Relation id -> the part, or outside address, of that kind which `part` refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if listing not in self._archive.namelist():
            return {}
        related = {}
        for each in self._elements(listing, "Relationship"):
            if each.get("Type", "").endswith(f"/{kind}"):
                target = each.get("Target", "")
                inside = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
                related[each.get("Id", "")] = target if kind == "hyperlink" else inside
        return related

    def _elements(self, part: str, name: str) -> Iterator[Element]:
        """Stream the elements called `name`. Each is valid only until the next one."""
        parser = etree.XMLPullParser(
            tag=f"{{*}}{name}", resolve_entities=False, remove_comments=True, remove_pis=True
        )
        pending = 0
        with self._archive.open(part) as file:
            while chunk := file.read(_CHUNK_BYTES):
                parser.feed(chunk)
                pending += len(chunk)
                for _, found in parser.read_events():
                    element = cast("Element", found)
                    yield element
                    element.clear()
                    if (parent := element.getparent()) is not None:
                        del parent[: parent.index(element)]
                    pending = 0
                if pending > 2 * limits.ROW_CHARS:
                    raise past_limit("a row's markup", 2 * limits.ROW_CHARS, "bytes")
        parser.close()


@contextmanager
def open_xlsx(path: Path) -> Iterator[Xlsx]:
    with ExitStack() as stack:
        with reporting_damage():
            book = Xlsx(stack.enter_context(ZipFile(path)))
        yield book


@contextmanager
def reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UnreadableError(f"is a damaged or encrypted workbook ({error})") from None


def _relation_of(element: Element) -> str:
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")


@lru_cache(maxsize=1024)
def _column_of(letters: str) -> int:
    number = 0
    for letter in letters[:4]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _text_of(element: Element) -> str:
    while len(element) == 1:
        element = element[0]
    if str(element.tag).endswith("}t"):
        return _unescaped(element.text or "")
    # Phonetic runs spell out the reading of Japanese text; they are not part of it.
    guides = set(element.iterfind(".//{*}rPh/{*}t"))
    return _unescaped("".join(run.text or "" for run in element.iter("{*}t") if run not in guides))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _shape(code: str) -> str:
    """Reduce a number format to its kind, or to the zeros that it pads to."""
    bare = _LITERALS.sub("", code.partition(";")[0]).lower()
    if "e+" in bare:
        return "scientific"
    if "%" in bare:
        return "percent"
    if re.search("[ymdhs]", bare):
        return "date"
    return "0" * bare.count("0") if re.fullmatch(r"[0 ()-]+", bare) else ""
