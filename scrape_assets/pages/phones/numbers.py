"""Parses and validates one phone number."""

import re
from functools import lru_cache
from typing import NamedTuple

import phonenumbers
from phonenumbers import PhoneNumberFormat, PhoneNumberType

from scrape_assets.core.normalise.old_numbers import todays_form

_NOT_DIGIT = re.compile(r"[^0-9]")
_TRUNK_IN_BRACKETS = re.compile(r"(?<=[0-9)])[ .-]?\( ?0 ?\)")
# What templates show, and some country's plan admits: `1-800-123-4567`, `(555) 555-1234`.
_SAMPLE = re.compile(
    r"0?1?23456789(?:0|01|10)?|1?(?:800|888|555)1234567|1?555555\d{4}|0?987654321?0?|.?(.)\1{7,}"
)


class Number(NamedTuple):
    e164: str
    region: str | None
    is_mobile: bool
    is_complete: bool
    """Written with its country code or with the prefix that the country dials, not just valid."""


def read_number(written: str, region: str | None) -> Number | None:
    """The valid number that `written` is to someone in `region`, if it is one."""
    digits = _NOT_DIGIT.sub("", _TRUNK_IN_BRACKETS.sub("", written))
    if not 6 <= len(digits) <= 17:
        return None
    if written.lstrip("( ").startswith("+"):
        return _parse(f"+{digits.removeprefix('00')}", None)
    if digits.startswith("00"):
        return _parse(f"+{digits[2:]}", None) or _parse(digits, region)
    return _parse(digits, region)


@lru_cache(maxsize=4_096)
def _parse(digits: str, region: str | None) -> Number | None:
    try:
        number = phonenumbers.parse(digits, region)
    except phonenumbers.NumberParseException:
        return None
    # A number has a type exactly when it is valid.
    kind = phonenumbers.number_type(number)
    national = phonenumbers.national_significant_number(number)
    if kind == PhoneNumberType.UNKNOWN:
        current = todays_form(digits, region)
        return _parse(current, None) if current else None
    if _SAMPLE.fullmatch(national):
        return None
    is_complete = digits != national or digits == _NOT_DIGIT.sub(
        "", phonenumbers.format_number(number, PhoneNumberFormat.NATIONAL)
    )
    return Number(
        e164=f"+{number.country_code}{national}",
        region=phonenumbers.region_code_for_country_code(number.country_code or 0),
        is_mobile=kind == PhoneNumberType.MOBILE,
        is_complete=is_complete,
    )
