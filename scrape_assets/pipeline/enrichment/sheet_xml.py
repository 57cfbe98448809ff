"""Puts text into a worksheet's XML, and leaves the rest of it as it is."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from lxml import etree
from lxml.etree import _Element as Element
from xlsxwriter.utility import xl_cell_to_rowcol, xl_range, xl_rowcol_to_cell

Texts = Mapping[int, Mapping[int, str]]
"""By line, from 1, and then by column, from 0."""

_LAST_LINE = 1_048_576
# What XML cannot hold, and text that would be read as the escape for it.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def fill(sheet: Element, texts: Texts) -> None:
    """An empty text clears its cell. Formulas and the hidden cells of a merge are left alone."""
    data = next(sheet.iterchildren("{*}sheetData"))
    namespace = str(data.tag).removesuffix("sheetData")
    rows, taken = _rows(data), set(_covered(sheet, texts))
    for line, values in texts.items():
        if line not in rows:
            rows[line] = etree.SubElement(data, f"{namespace}row", r=str(line))
        free = {at: text for at, text in values.items() if (line, at) not in taken}
        _fill_row(rows[line], line, free, namespace)
    _put_in_order(data, rows)
    if (dimension := sheet.find("{*}dimension")) is not None:
        places = [(line - 1, at) for line, row in rows.items() for at in _ends(row)]
        lines, columns = zip(*places or [(0, 0)], strict=True)
        dimension.set("ref", xl_range(min(lines), min(columns), max(lines), max(columns)))


def move_down(sheet: Element) -> None:
    """Free the first row. Links and merges move too, but nothing in a formula does."""
    for element in sheet.iter(etree.Element):
        for name in {"r", "ref", "sqref"}.intersection(element.keys()):
            element.set(name, re.sub(r"\d+", _next_line, element.get(name, "")))
    if (first := sheet.find("{*}sheetData/{*}row")) is not None:
        first.set("r", first.get("r", "2"))


def _next_line(number: re.Match[str]) -> str:
    return str(min(int(number[0]) + 1, _LAST_LINE))


def _rows(data: Element) -> dict[int, Element]:
    """A row or a cell without a number follows the one before, so each is given its own."""
    rows, line = {}, 0
    for row in data.iterchildren("{*}row"):
        line = int(row.get("r") or line + 1)
        row.set("r", str(line))
        rows[line], at = row, -1
        for cell in row.iterchildren("{*}c"):
            at = _column(cell) if cell.get("r") else at + 1
            cell.set("r", xl_rowcol_to_cell(line - 1, at))
    return rows


def _covered(sheet: Element, texts: Texts) -> Iterator[tuple[int, int]]:
    """The cells that show another's value: those of a merge or an array formula, but its first."""
    last_line = max(texts, default=0)
    width = max((at + 1 for values in texts.values() for at in values), default=0)
    for each in sheet.iter("{*}mergeCell", "{*}f"):
        first, _, last = each.get("ref", "").partition(":")
        if last and each.get("t") != "shared":
            (top, left), (bottom, right) = xl_cell_to_rowcol(first), xl_cell_to_rowcol(last)
            lines = range(top + 1, min(bottom + 1, last_line) + 1)
            places = product(lines, range(left, min(right + 1, width)))
            yield from (place for place in places if place != (top + 1, left))


def _fill_row(row: Element, line: int, values: Mapping[int, str], namespace: str) -> None:
    cells = {_column(cell): cell for cell in row.iterchildren("{*}c")}
    for at, text in values.items():
        if text and at not in cells:
            cells[at] = etree.SubElement(row, f"{namespace}c", r=xl_rowcol_to_cell(line - 1, at))
        if (cell := cells.get(at)) is None or cell.find("{*}f") is not None:
            continue
        del cell[:]
        etree.strip_attributes(cell, "t", "vm")
        if text:
            cell.set("t", "inlineStr")
            holder = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
            holder.text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            if text != text.strip():
                holder.set(_SPACE, "preserve")
    _put_in_order(row, cells)
    if cells and row.get("spans"):
        row.set("spans", f"{min(cells) + 1}:{max(cells) + 1}")


def _put_in_order(parent: Element, children: Mapping[int, Element]) -> None:
    """Excel takes rows or cells that are out of order for damage."""
    ordered = [children[key] for key in sorted(children)] + parent.findall("{*}extLst")
    if ordered != list(parent):
        parent[:] = ordered


def _ends(row: Element) -> list[int]:
    cells = row.findall("{*}c")
    return [_column(cell) for cell in cells[:1] + cells[-1:]]


def _column(cell: Element) -> int:
    return int(xl_cell_to_rowcol(cell.get("r"))[1])
