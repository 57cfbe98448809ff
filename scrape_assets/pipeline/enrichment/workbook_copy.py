"""Copies a workbook part for part, since a library that loads one drops what it does not know."""

import re
import shutil
from collections.abc import Callable, Mapping
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from scrape_assets.pipeline.enrichment import sheet_xml
from scrape_assets.pipeline.listings.files.xlsx import Xlsx

_PLAIN_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_MACROS = "vbaProject"
_REFERENCE = re.compile(
    rb"<(?:\w+:)?(?:f|formula\d?|definedName|worksheetSource|drawing|legacyDrawing|tablePart)[ />]"
)


def refers_to_cells(book: ZipFile) -> bool:
    """Whether a formula, a chart or the like would be wrong if the rows moved."""
    parts = (name for name in book.namelist() if name.endswith(".xml"))
    return any(_REFERENCE.search(book.read(name)) for name in parts)


def copy_with_texts(
    file: BinaryIO, book: ZipFile, sheet: str, texts: sheet_xml.Texts, *, moves_down: bool = False
) -> None:
    def fill(root: Element) -> None:
        if moves_down:
            sheet_xml.move_down(root)
        sheet_xml.fill(root, texts)

    contents = Xlsx(book)
    edits: dict[str, Callable[[Element], None]] = {
        next(each.part for each in contents.sheets if each.name == sheet): fill,
        contents.part: _recalculate_on_opening,
    }
    # Excel does not open a template or a workbook with macros under the name .xlsx.
    if _PLAIN_WORKBOOK.encode() not in book.read("[Content_Types].xml"):
        listings = ("[Content_Types].xml", f"{contents.part.rpartition('/')[2]}.rels")
        edits |= {name: _make_plain for name in book.namelist() if name.endswith(listings)}
    _copy(file, book, edits)


def _copy(file: BinaryIO, book: ZipFile, edits: Mapping[str, Callable[[Element], None]]) -> None:
    parser = etree.XMLParser(resolve_entities=False)
    with ZipFile(file, "w", ZIP_DEFLATED) as copy:
        for name in dict.fromkeys(name for name in book.namelist() if _MACROS not in name):
            with book.open(name) as original, copy.open(name, "w") as part:
                if name in edits:
                    tree = etree.parse(original, parser)
                    edits[name](tree.getroot())
                    tree.write(part, encoding="UTF-8", xml_declaration=True, standalone=True)
                else:
                    shutil.copyfileobj(original, part)


def _recalculate_on_opening(workbook: Element) -> None:
    """A formula keeps its stored value, which may count the cells that were blank."""
    for settings in workbook.iterchildren("{*}calcPr"):
        settings.set("fullCalcOnLoad", "1")


def _make_plain(listing: Element) -> None:
    for entry in list(listing):
        if _MACROS in entry.get("Target", entry.get("PartName", "")):
            listing.remove(entry)
        elif entry.get("ContentType", "").endswith(".main+xml"):
            entry.set("ContentType", _PLAIN_WORKBOOK)
