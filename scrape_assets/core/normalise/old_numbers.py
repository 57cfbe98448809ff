"""Phone numbers that are still written as they were before a country changed its plan."""

import re

# By region: its calling code, the old national form, and what that is today.
_CHANGES = {
    # Mexico dropped the mobile 1 and the prefixes 01, 044 and 045 in 2019.
    "MX": ("52", re.compile(r"(?:0?1|04[45])([2-9]\d{9})"), r"\1"),
    # Brazil put a 9 before its mobile numbers from 2012 to 2016.
    "BR": ("55", re.compile(r"0?([1-9]{2})([6-9]\d{7})"), r"\g<1>9\2"),
}
_NOT_DIGIT = re.compile(r"[^0-9]")


def todays_form(written: str, region: str | None) -> str | None:
    """The international number that has replaced `written`, if it is in an old form."""
    digits = _NOT_DIGIT.sub("", written)
    for country, (code, old, new) in _CHANGES.items():
        if "+" in written:
            found = digits.startswith(code) and old.fullmatch(digits, len(code))
        else:
            found = region == country and old.fullmatch(digits)
        if found:
            return f"+{code}{found.expand(new)}"
    return None
