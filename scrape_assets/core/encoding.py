"""Detects the text encoding of a user's file."""

import codecs
import re
from collections.abc import Sequence
from typing import IO

_UNICODE = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
_WESTERN = ("cp1252", "mac-roman", "cp850")
_REGIONS_BY_CODE_PAGES = {
    # English has too few accents to tell cp1252 from the Mac and DOS pages.
    ("cp1252",): "AU GB IE IN NZ US ZA",
    ("cp1250",): "AL CZ HR HU MD PL RO SI SK",
    ("cp1250", "cp1251"): "BA ME RS",
    ("cp1254",): "AZ TR",
    ("cp1257",): "EE LT LV",
    # A list of these countries that was made abroad is often in cp1252.
    ("cp1251", "cp1252"): "BG BY KG KZ MK MN RU TJ UA UZ",
    ("cp1253", "cp1252"): "CY GR",
    ("cp1255", "cp1252"): "IL",
    ("cp1256", "cp1252"): "AE BH DZ EG IQ IR JO KW LB LY MA OM PK PS QA SA SD SY TN YE",
    ("cp874", "cp1252"): "TH",
    ("cp932", "cp1252"): "JP",
    ("cp949", "cp1252"): "KR",
    ("gb18030", "cp1252"): "CN SG",
    ("big5hkscs", "cp1252"): "HK MO TW",
}
_WITHOUT_REGION = (
    *_WESTERN,
    *("cp1250", "cp1254", "cp1257", "cp1251", "cp1253", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5hkscs"),
)
# A few accents fit many pages, and most files without a region are in cp1252. Another script or
# language must lead it by this much confidence to raise a doubt, and by this factor to be taken.
_DOUBTFUL_LEAD, _CLEAR_FACTOR = 0.0125, 2
_CHUNK_BYTES = 1 << 20
_SAMPLE_BYTES = 1 << 17
_SCAN_BYTES = 256 << 20


class AmbiguousEncodingError(ValueError):
    """Its arguments are the encodings that a file may be in."""


def code_pages(region: str | None) -> tuple[str, ...]:
    """The legacy encodings that a file from `region` may be in, its Windows code page first."""
    if region is None:
        return _WITHOUT_REGION
    found = (
        pages for pages, regions in _REGIONS_BY_CODE_PAGES.items() if region in regions.split()
    )
    return next(found, _WESTERN)


def detect_encoding(file: IO[bytes], pages: Sequence[str]) -> str | None:
    """A Unicode encoding or one of `pages`. None for a binary file."""
    import chardet

    sample = _sample(file)
    ranked = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=(*_UNICODE, *pages),
        no_match_encoding="utf-8",
        compat_names=False,
    )
    encoding = ranked[0]["encoding"]
    if encoding is None or encoding not in pages:
        return encoding
    # Damaged UTF-8 must be refused at its line: read as a code page, its addresses would be garbled
    # and escape the suppression list.
    if _is_damaged_utf8(sample):
        return "utf-8"
    fits = {each["encoding"]: each["confidence"] for each in ranked}
    if pages != _WITHOUT_REGION or encoding in _WESTERN or "cp1252" not in fits:
        return encoding
    is_alike = sample.decode(encoding, "replace") == sample.decode("cp1252", "replace")
    if is_alike or fits[encoding] - fits["cp1252"] < _DOUBTFUL_LEAD:
        return "cp1252"
    if fits[encoding] < _CLEAR_FACTOR * fits["cp1252"]:
        raise AmbiguousEncodingError(encoding, "cp1252")
    return encoding


def _sample(file: IO[bytes]) -> bytes:
    """The lines that are not ASCII: chardet reads only the start of what it is given."""
    sample = b""
    if b"\0" in (head := file.read(4096)):
        # UTF-16 and UTF-32 cannot be split into lines as bytes.
        return head
    file.seek(0)
    while len(sample) < _SAMPLE_BYTES and file.tell() < _SCAN_BYTES:
        if not (chunk := file.read(_CHUNK_BYTES) + file.readline(_CHUNK_BYTES)):
            break
        if not chunk.isascii():
            # JSON may have all its records on one line.
            lines = chunk.replace(b"},", b"}\n").splitlines(keepends=True)
            sample += b"".join(line for line in lines if not line.isascii())
    # The header helps to tell the language. Without the line end, an accent in the last byte
    # would pass for the start of a UTF-8 sequence.
    header = re.split(rb"[\x80-\xff]", head[:200])[0]
    return sample and header + sample + b"\n"


def _is_damaged_utf8(sample: bytes) -> bool:
    text = sample.decode(errors="replace")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return sample.startswith(codecs.BOM_UTF8) or 2 * text.count("\ufffd") <= non_ascii
