"""Finds phone numbers in running text, and tells them from dates, prices and other numbers."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import phonenumbers

from scrape_assets.pages.document import MAX_SIGHTINGS
from scrape_assets.pages.markup import BREAK, INLINE, JOIN
from scrape_assets.pages.phones.labels import Label, heads_phone_and_fax, label_after, label_before
from scrape_assets.pages.phones.numbers import Number, read_number

_MAX_RUN = 100
_MAX_PIECES = 8
_LABEL_REACH = 50
_WITH_AREA_CODE = 9
_SIGNS = {
    **dict.fromkeys("‐‑‒–—−－ー", "-"),
    "•": "·",
    **dict(zip("０１２３４５６７８９（）＋", "0123456789()+", strict=True)),
    **dict(zip("٠١٢٣٤٥٦٧٨٩", "0123456789", strict=True)),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u202d\u2060\ufeff", ""),
}
_UNUSUAL = re.compile(f"[{''.join(_SIGNS)}]")
_BRACKETED_CODE = re.compile(r"\[(0[0-9]{0,4}|[0-9]{3})\](?= ?[0-9]{2})")
_BAR = re.compile(r"\|(?= ?[1-9][0-9])")
_AREA_CODE = re.compile(
    r"(?:(?<![0-9][ ./-])(?<![0-9])0 ?[0-9][0-9 ]{0,4}|\+[0-9]{2} ?(?:\(0\))? ?[0-9]{2,4}) ?$"
)
# Runs are sought in a copy whose digits are all 0, as `re` finds one literal many times faster.
_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_RUN = re.compile(rf"0(?:[ ()./·{INLINE}-]{{0,5}}+0){{5,}}+".encode("latin-1"))
_OPENING = re.compile(rf"(?:\(? ?\+[ ({INLINE}]{{0,2}}|\([ {INLINE}]?)$")
# One run may hold a postcode, several numbers and opening hours.
_PIECE_END = re.compile(rf"(?<=[0-9])(?=[ {INLINE}/]|$)")
_NEXT_NUMBER = re.compile(
    rf"[ {INLINE}]*+[/·-][ {INLINE}]*+\(?0|[ {INLINE}]++\(?0[0-9]|{INLINE}{{2}}"
)
# A strong separator with a whole local number after it.
_BETWEEN_TWO = re.compile(r"(?: ?[/·] ?| - )(?=\(?[0-9](?:[ .)-]{0,2}[0-9]){5})")
_POSTCODE_FIRST = re.compile(r"^[0-9]{5} (?=\(?0)")
_LOCAL_DIGITS = 7
_CODE_DIGITS = 3
_DATE_OR_AMOUNT = re.compile(
    r"(?:[0-3]?\d([./-]) ?[0-3]?\d\1 ?(?:19|20)\d\d|(?:19|20)\d\d([./-])[01]?\d\2[0-3]?\d)(?!\d)"
    r"|(?:1[89]|20)\d\d ?[-/ ] ?(?:19|20)\d\d$|[0-2]?\d\.[0-5]\d ?- ?[0-2]?\d\.[0-5]\d"
    r"|\d{1,3}(?:\.\d{1,3}){3}$(?<!\.\d\d\.\d\d\.\d\d)|\d+\.\d+$|[0-3]\d\.[01]\d\.\d\d ?(?:-|$)"
    r"|(?:\d ){5}|\d{5}-\d{4}$(?<!0\d{4}-\d{4})"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+|[1-9]\d{0,2}(?: \d{3})* 000")
_NORTH_AMERICAN = re.compile(r"(?:1\W{0,3})?\(?\d{3}\W{1,3}\d{3}\W{1,3}\d{4}|\(\d{3}\) ?\d{7}")
_CODE_BEFORE = re.compile(r"(?:[$€£¥#№=_]|\b(?:EUR|USD|CHF|GBP|kr\.?)) ?$|(?:\w[/-]|\d[,:]|[A-Z])$")
_IBAN_BEFORE = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4})* ?$")
_UNIT_AFTER = re.compile(
    r" ?(?:[$€£%]|(?:EUR|USD|CHF|kr|zł|Kč|km|kg|m²)\b)|[,:]\d\d\b(?! \d)|[@_-]\w"
)
_POSTCODE = re.compile(r"(?:[0-9]\D{0,3}){10} [0-9]{5}$")
_TOWN = re.compile(" [A-ZÄÖÜ][a-zäöü]{2}")
_EXTENSION = re.compile(
    r"[ ,(]{0,3}(?:ext(?:ension|n)?|x|durchwahl|dw|poste|interno|ramal|wew|toestel|доб)"
    r"[.: ]{0,3}([0-9]{1,6})(?![0-9])",
    re.IGNORECASE,
)
_SPACING = re.compile(f"[ {INLINE}]+")
_LIST_GAP = re.compile(r"[ ,;/|]*(?:or|oder|ou|of|o|and|und)?[ ,;/|]*")
_VANITY = re.compile(
    rb"000(?<!\w000)(?:\) ?|[.-])(?=[0-]{0,5}[A-Z]{2})(?:[A-Z0][.-]?){6}[A-Z0](?=[A-Z]{0,4}\b)"
)


class Written(NamedTuple):
    number: Number
    label: Label | None
    extension: str | None = None


def numbers_in(text: str, region: str | None) -> Iterator[Written]:
    """The phone numbers in flattened text, in order."""
    text = _plain_digits(text)
    shapes = text.encode("latin-1", "replace").translate(_AS_ZEROS)
    previous_end, previous_label, is_fax_next = 0, None, False
    for run in islice(_RUN.finditer(shapes), MAX_SIGHTINGS):
        if len(run[0]) > _MAX_RUN:
            continue
        start = run.start()
        if opening := _OPENING.search(text, max(start - 5, 0), start):
            start = opening.start()
        before = text[max(start - _LABEL_REACH, previous_end) : start]
        before = _SPACING.sub(" ", before)
        after = text[run.end() : run.end() + _LABEL_REACH].replace(INLINE, "").partition(BREAK)[0]
        label = label_before(before)
        if previous_end and _LIST_GAP.fullmatch(before):
            label = previous_label
        elif is_fax_next and not before.strip(f" {BREAK}"):
            label = Label.FAX
        if is_fax_next := BREAK in before and heads_phone_and_fax(before):
            label = Label.PHONE
        if label is Label.OTHER and "+" in text[start : run.start()]:
            label = None
        following = label_after(after)
        if following and label not in (Label.FAX, Label.OTHER):
            label = following
        yield from _numbers_of_run(text[start : run.end()], before, after, label, region)
        previous_end, previous_label = run.end(), label
        if following:  # That word is taken, and does not label the next number.
            previous_end += len(re.split(r"[)\]|•,;]", after, maxsplit=1)[0])
    if _is_north_american(region):
        yield from _vanity_numbers(text, shapes, region)


def _plain_digits(text: str) -> str:
    """`text` with ASCII digits and usual separators, and without invisible characters."""
    if not text.isascii():
        text = _UNUSUAL.sub(lambda found: _SIGNS[found[0]], text)
    text = text.replace(JOIN, "")
    text = _BRACKETED_CODE.sub(r"(\1)", text) if "[" in text else text
    return _BAR.sub(_bar_as_sign, text) if "|" in text else text


def _bar_as_sign(bar: re.Match[str]) -> str:
    """A `|` usually separates two items, but after a bare area code it is part of the number."""
    start = bar.start()
    is_within = _AREA_CODE.search(bar.string, max(start - 16, 0), start)
    return "/" if is_within else "|"


def _numbers_of_run(
    run: str, before: str, after: str, label: Label | None, region: str | None
) -> Iterator[Written]:
    if _IBAN_BEFORE.search(before + run[:2]) or _IBAN_BEFORE.search(before):
        return
    ends = [found.start() for found in _PIECE_END.finditer(run)]
    is_postcode = _POSTCODE.search(run) and _TOWN.match(after) and not label_before(after[:12])
    if is_postcode or (_UNIT_AFTER.match(after) and not (label and after[0] in "-_")):
        ends.pop()
    start = 0
    if label is Label.OTHER:
        # Skip the tax or order number. Only a North American phone is recognisable after it.
        if not _is_north_american(region) or not ends:
            return
        start, label = ends.pop(0), None
    elif not label and run[0].isdigit() and _CODE_BEFORE.search(before[-5:]) and ends:
        start = ends.pop(0)
    unread = start
    while ends:
        for end in reversed(_possible_ends(run, unread, start, ends)):
            written = run[start:end].replace(INLINE, "").lstrip(" /·-.")
            if number := _phone(written, label, region):
                extension = _EXTENSION.match(after) if end == len(run) else None
                yield Written(number, label, extension[1] if extension else None)
                unread = end
                break
        else:
            # What follows the start of a failed number is its tail, not another number.
            end = ends[0]
            label = None
        start, ends = end, [each for each in ends if each > end]


def _possible_ends(run: str, unread: int, start: int, ends: list[int]) -> list[int]:
    """Where a number that begins at `start` may end: not past the start of the next one.

    No number has been found from `unread` on.
    """
    possible = []
    for end in ends[:_MAX_PIECES]:
        digits = sum(map(str.isdigit, run[start:end]))
        if digits >= 6:
            possible.append(end)
        if digits >= 9 and _NEXT_NUMBER.match(run, end) and len(run) - end > 9:
            break
        if _are_two_numbers(run[unread:end], run[end:]):
            break
    return possible


def _are_two_numbers(left: str, right: str) -> bool:
    """Two numbers without their area codes are not read, but their halves may make a valid one."""
    if not _BETWEEN_TWO.match(right.replace(INLINE, "")):
        return False
    left = _BETWEEN_TWO.split(left.replace(INLINE, "").replace("(0)", ""))[-1].lstrip("( ")
    left = _POSTCODE_FIRST.sub("", left)
    code = _CODE_DIGITS if left.startswith(("+", "00")) else 0
    return sum(map(str.isdigit, left.removeprefix("00"))) >= _LOCAL_DIGITS + code


def _phone(written: str, label: Label | None, region: str | None) -> Number | None:
    is_international = written.lstrip("( ").startswith(("+", "00"))
    if not is_international and not _looks_national(written, label, region):
        return None
    if written.startswith("00") and written.isdigit() and not label:
        return None
    number = read_number(written, region)
    # A short number without its prefix lacks its area code too, and would ring somebody else.
    may_lack_prefix = label and sum(map(str.isdigit, written)) >= _WITH_AREA_CODE
    return number if number and (number.is_complete or may_lack_prefix) else None


def _looks_national(written: str, label: Label | None, region: str | None) -> bool:
    """Many countries' plans admit almost any digits, so unlabelled ones need a phone format."""
    if not region:
        return False
    if label:
        return not re.match(r"\d\d?([./-])\d\d?\1(?:19|20)\d\d(?!\d)", written)
    if _is_north_american(region):
        return bool(_NORTH_AMERICAN.fullmatch(written))
    if _DATE_OR_AMOUNT.match(written) or _THOUSANDS.fullmatch(written) or _is_series(written):
        return False
    digits = sum(map(str.isdigit, written))
    if written.isdigit():
        return written[0] == "0" and digits in (10, 11)
    return digits >= 8


def _is_north_american(region: str | None) -> bool:
    return region in phonenumbers.COUNTRY_CODE_TO_REGION_CODE[1]


def _is_series(written: str) -> bool:
    """Sizes or page numbers: `36 38 40 42`."""
    values = [int(each) for each in written.split() if each.isdecimal()]
    return len(values) > 3 and len({b - a for a, b in pairwise(values)}) == 1


def _vanity_numbers(text: str, shapes: bytes, region: str | None) -> Iterator[Written]:
    """`1-800-FLOWERS`, by the letters on a keypad."""
    for found in islice(_VANITY.finditer(shapes), MAX_SIGHTINGS):
        written = text[found.start() : found.end()]
        before = text[max(found.start() - _LABEL_REACH, 0) : found.start()]
        label = label_before(before)
        is_phone = label is Label.PHONE or written.startswith("8") or ")" in written
        digits = phonenumbers.convert_alpha_characters_in_number(written)
        if is_phone and label is not Label.OTHER and (number := read_number(digits, region)):
            yield Written(number, label)
