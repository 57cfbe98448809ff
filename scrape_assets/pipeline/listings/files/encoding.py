"""Which encoding a text file is in."""

import codecs
import re
from pathlib import Path
from typing import TextIO

from scrape_assets.pipeline.listings.files.limits import UnreadableError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WESTERN = "àâæçéèêëîïôœùûü äöüßé áéíñóúü áâãàçéêíóôõú àèéìòù åäöéü æøåé áðéíóúýþæö àçéèíïòóú"
# Code page -> the non-ASCII letters of each language written in it. Earlier ones win a tie.
_ALPHABETS = {
    "cp1252": f"{_WESTERN} äöõüšž",
    "cp1250": "ąćęłńóśźż áčďéěíňóřšťúůýž áäčďéíĺľňóôŕšťúýž áéíóöőúüű ăâîşţ čćđšž äöüßé",
    "cp1254": "âçğıİîöşûü",
    "cp1257": "ąčęėįšųūž āčēģīķļņšūž äöõüšž",
    "cp1251": "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўђјљњћџ",
    "cp1253": "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋΐΰ",
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
_OTHER_SCRIPTS = ("cp1251", "cp1253")
_WITHOUT_CASE = ("cp932", "gb18030", "cp949", "cp950", "cp1255", "cp1256", "cp874")
_REGIONS = {
    "cp1250": "AL BA CZ HR HU PL RO RS SI SK",
    "cp1251": "BG BY KZ MK RU UA",
    "cp1253": "CY GR",
    "cp1254": "AZ TR",
    "cp1257": "EE LT LV",
}
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_PUNCTUATION = "‘’‚“”„«»–—…·•°ºª®©™€£§´№\xa0"
_CHUNK_BYTES = 1 << 20
_SCAN_BYTES = 256 << 20
_SAMPLE_BYTES = 1 << 17
_STRAY_BYTES = "scrape-assets-stray-bytes"


def _stray_bytes(error: UnicodeError) -> tuple[str, int]:
    """Rows pasted into a UTF-8 file from a Windows one keep their accents."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    stray = bytes(error.object[error.start : error.end])
    return stray.decode("cp1252", "replace") if error.encoding == "utf-8" else "\ufffd", error.end


codecs.register_error(_STRAY_BYTES, _stray_bytes)


def open_text(path: Path, encoding: str) -> TextIO:
    return path.open(encoding=encoding, errors=_STRAY_BYTES, newline="")


def detect_encoding(path: Path, region: str | None = None) -> str:
    """`region` settles a tie between code pages."""
    with path.open("rb") as file:
        head = file.read(4096)
        if unicode := _marked(head):
            return unicode
        file.seek(0)
        sample = b""
        while len(sample) < _SAMPLE_BYTES and file.tell() < _SCAN_BYTES:
            chunk = file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES)
            if not chunk:
                break
            if not chunk.isascii():
                sample += b"".join(line for line in chunk.splitlines(True) if not line.isascii())
    sample = sample[:_SAMPLE_BYTES]
    decoded = codecs.utf_8_decode(sample, "replace", len(sample) < _SAMPLE_BYTES)[0]
    broken = decoded.count("\ufffd") - sample.count("\ufffd".encode())
    sound = len(decoded) - len(decoded.encode("ascii", "ignore")) - broken
    return "utf-8" if sound >= broken else _code_page(sample, region)


def _marked(head: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) // 16, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head.rstrip(b"\0"))) > max(len(head) // 25, 4):
        raise UnreadableError(
            "is neither text nor a workbook, Parquet or OpenStreetMap file; save it as CSV or XLSX"
        )
    return None


def _code_page(sample: bytes, region: str | None) -> str:
    """The code page in which most words are spelt as one of its languages spells them.

    General detectors often take a few Western names for another script, so one is asked only
    about what this cannot settle.
    """
    words = {word for word in _WORD.findall(sample) if not word.isascii()}
    scores = {page: sum(_is_word(word, page) for word in words) for page in _ALPHABETS}
    best = [page for page, score in scores.items() if score == max(scores.values())]
    if scores[best[0]] < 0.6 * len(words):
        return _by_statistics(sample, [best[0], *_WITHOUT_CASE])
    for page in best:
        if region in _REGIONS.get(page, "").split():
            return page
    if best[0] in _OTHER_SCRIPTS:
        return _by_statistics(sample, [*best, *_WITHOUT_CASE] if len(words) > 20 else best)
    return best[0]


def _is_word(raw: bytes, page: str) -> bool:
    word = raw.decode(page, "replace").strip(_PUNCTUATION)
    # Outside an apostrophe, a dash or a hard space, a symbol inside a word is a misread letter.
    parts = [part for part in re.split("[’´–—\xa0]", word) if not part.isascii()]
    for part in parts:
        letters = [each if each == "İ" else each.lower() for each in part if not each.isascii()]
        if page in _OTHER_SCRIPTS:
            mixed_well = len(letters) == len(part) and "ς" not in letters[:-1]
        else:
            mixed_well = len(letters) < len(part) or len(part) < 3
        cased_well = part.replace("ß", "").isupper() or not any(
            each.isupper() and not each.isascii() for each in part[1:]
        )
        spelt_well = any(set(letters) <= set(each) for each in _ALPHABETS[page].split())
        if not (mixed_well and cased_well and spelt_well):
            return False
    return True


def _by_statistics(sample: bytes, pages: list[str]) -> str:
    from charset_normalizer import from_bytes

    whole_lines = sample[: sample.rfind(b"\n") + 1] or sample
    match = from_bytes(whole_lines, cp_isolation=pages).best()
    return match.encoding if match else pages[0]
