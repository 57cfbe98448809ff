"""The phone numbers in a cell."""

import re

import phonenumbers

from scrape_assets.core.normalise.dialling import e164
from scrape_assets.core.normalise.old_numbers import todays_form

DAMAGED = "phone damaged by a spreadsheet"
NO_COUNTRY = "phone has no country code, and the listing no country"
INVALID = "phone is not a valid number"

# 4.41633E+11, and the same once somebody has formatted it back into digits.
_ROUNDED = re.compile(r"\b[0-9](?:[.,][0-9]+)?[eE]\+?[0-9]{1,2}\b|^[1-9][0-9]{5}0{6,9}$")
_AS_DECIMAL = re.compile(r"(?m)^(\+?[0-9]{6,})[.,]0{1,2}$")
_ONE_NUMBER = re.compile(r"[0-9 ()+./-]+(?<![0.,]0)")
_SEPARATOR = re.compile(r"[\n\r;,|]|:::| (?:or|and|oder|und|ou|&) ")
_EXTENSION = re.compile(r"(?i)(?:ext|x|durchwahl|poste)\W*[0-9]+")
_LONGEST_ENTRY = 200


def read_phones(cell: str, region: str | None) -> tuple[list[str], str | None]:
    """The valid numbers in `cell` as E.164, and why any other was left out."""
    if _ONE_NUMBER.fullmatch(cell) and (number := e164(cell, region)):
        return [number], None
    # The lost digits cannot be known, and a guess would be somebody else's number.
    cell, damaged = _ROUNDED.subn("", cell)
    warning = DAMAGED if damaged else None
    numbers = []
    for entry in _SEPARATOR.split(_AS_DECIMAL.sub(r"\1", cell)):
        text = entry.strip(" \t'\"[]=")
        if not text or _EXTENSION.fullmatch(text):
            continue
        number = e164(text, region) or e164(todays_form(text, region) or "", None)
        found = [number] if number else _within(text, region)
        numbers += found
        if not found and not warning:
            national = "+" not in text and any(map(str.isdigit, text))
            warning = NO_COUNTRY if region is None and national else INVALID
    return list(dict.fromkeys(numbers)), warning


def _within(text: str, region: str | None) -> list[str]:
    """Numbers that share an entry with a label or with each other."""
    if text.startswith("00") and (number := e164(f"+{text[2:]}", None)):
        return [number]
    digits = sum(map(str.isdigit, text))
    alone = digits < 14 and not any(map(str.isalpha, text))
    if alone or digits < 7 or len(text) > _LONGEST_ENTRY:
        return []
    parts = [e164(part, region) for part in re.split(r" ?/ ?| (?=\+)| - ", text)]
    if all(parts):
        return [part for part in parts if part]
    return [
        phonenumbers.format_number(match.number, phonenumbers.PhoneNumberFormat.E164)
        for match in phonenumbers.PhoneNumberMatcher(text, region, max_tries=10)
    ]
