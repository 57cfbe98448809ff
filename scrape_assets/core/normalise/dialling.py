"""Converts a written phone number to E.164.

`phonenumbers` takes tens of microseconds a number, which is most of a large import. Numbers that
are only digits and punctuation are therefore checked against its own numbering plans, compiled to
one pattern per region; any other number goes to the library.
"""

import re
from dataclasses import dataclass
from functools import cache

import phonenumbers
from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

_PLAIN = re.compile(r"\+?[0-9(][0-9 ()./-]{5,28}[0-9]")
_PUNCTUATION = str.maketrans("", "", "+ ()./-")
_NUMBER_KINDS = (
    *("fixed_line", "mobile", "toll_free", "premium_rate", "shared_cost", "voip"),
    *("personal_number", "pager", "uan", "voicemail"),
)
_CALLING_CODES = frozenset(map(str, COUNTRY_CODE_TO_REGION_CODE))
_NEVER = "(?!)"


class _NeedsLibraryError(Exception):
    """The number needs the library's full rules."""


@dataclass(frozen=True, slots=True)
class _Plan:
    calling_code: str
    exit_prefix: re.Pattern[str]
    trunk_prefix: re.Pattern[str]
    general: re.Pattern[str]
    lengths: frozenset[int]
    valid: re.Pattern[str]
    """Every valid national number under the calling code, whichever region it is in."""


def _metadata(code: int, region: str) -> PhoneMetadata:
    metadata = PhoneMetadata.metadata_for_region_or_calling_code(code, region)
    if metadata is None or metadata.general_desc is None:
        raise _NeedsLibraryError
    return metadata


def _whole(kind: phonenumbers.PhoneNumberDesc | None) -> str:
    if kind is None or not kind.national_number_pattern:
        return _NEVER
    lengths = "|".join(f".{{{length}}}" for length in kind.possible_length if length > 0)
    return f"(?=(?:{lengths or '.*'})$)(?:{kind.national_number_pattern})$"


@cache
def _valid_numbers(code: int) -> re.Pattern[str]:
    regions = COUNTRY_CODE_TO_REGION_CODE[code]
    pattern = _NEVER
    # Of regions that share a code, the first whose leading digits match decides alone.
    for region in reversed(regions):
        metadata = _metadata(code, region)
        kinds = "|".join(_whole(getattr(metadata, kind)) for kind in _NUMBER_KINDS)
        own = f"(?={_whole(metadata.general_desc)})(?:{kinds})"
        leading = metadata.leading_digits if len(regions) > 1 else None
        pattern = (
            f"(?={leading}){own}|(?!{leading})(?:{pattern})" if leading else f"{own}|{pattern}"
        )
    return re.compile(pattern)


@cache
def _plan(region_or_code: str) -> _Plan:
    if region_or_code.isdigit():
        code = int(region_or_code)
        metadata = _metadata(code, COUNTRY_CODE_TO_REGION_CODE[code][0])
    else:
        code = phonenumbers.country_code_for_region(region_or_code)
        metadata = _metadata(code, region_or_code)
    general = metadata.general_desc or phonenumbers.PhoneNumberDesc()
    return _Plan(
        calling_code=str(code),
        exit_prefix=re.compile(metadata.international_prefix or _NEVER),
        trunk_prefix=re.compile(metadata.national_prefix_for_parsing or _NEVER),
        general=re.compile(general.national_number_pattern or _NEVER),
        lengths=frozenset(general.possible_length),
        valid=_valid_numbers(code),
    )


def _national(digits: str, plan: _Plan) -> str | None:
    trunk = plan.trunk_prefix.match(digits)
    if trunk:
        rest = digits[trunk.end() :]
        if trunk.lastindex or plan.general.fullmatch(digits):
            raise _NeedsLibraryError
        if not plan.valid.match(rest) and not plan.valid.match(digits):
            return None
        if len(rest) not in plan.lengths:
            raise _NeedsLibraryError
        digits = rest
    return f"+{plan.calling_code}{digits}" if plan.valid.match(digits) else None


def _plain_e164(text: str, region: str | None) -> str | None:
    if not _PLAIN.fullmatch(text):
        raise _NeedsLibraryError
    digits = text.translate(_PUNCTUATION)
    if text[0] == "+":
        for size in (1, 2, 3):
            if digits[:size] in _CALLING_CODES:
                return _national(digits[size:], _plan(digits[:size]))
        raise _NeedsLibraryError
    if region not in phonenumbers.SUPPORTED_REGIONS:
        return None
    plan = _plan(region)
    if plan.exit_prefix.match(digits):
        raise _NeedsLibraryError
    if not digits.startswith(plan.calling_code):
        return _national(digits, plan)
    rest = digits[len(plan.calling_code) :]
    if plan.general.fullmatch(digits) or plan.trunk_prefix.match(rest):
        raise _NeedsLibraryError
    if not (plan.general.fullmatch(rest) and plan.valid.match(rest)):
        raise _NeedsLibraryError
    return f"+{digits}"


def library_e164(text: str, region: str | None) -> str | None:
    try:
        number = phonenumbers.parse(text, region)
    except phonenumbers.NumberParseException:
        return None
    if not phonenumbers.is_valid_number(number):
        return None
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def e164(text: str, region: str | None) -> str | None:
    """`text` as dialled in `region`, or None if it is no valid number."""
    try:
        return _plain_e164(text, region)
    except _NeedsLibraryError:
        return library_e164(text, region)
