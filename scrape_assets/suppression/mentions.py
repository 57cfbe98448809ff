"""Finds every stretch of a text that could be an address, a domain or a phone number.

Extraction asks what a page publishes and must be precise. This asks what a text might give away,
so it offers every reading, and the blocklist decides which of them are known.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from urllib.parse import unquote

from scrape_assets.core.status import ContactKind
from scrape_assets.core.urls import ascii_host

# The start, the end, and the contact in its normal form.
Mention = tuple[int, int, str]


_AT = r"(?:@|＠|%40|%2540|&#0*64;|&#x0*40;|&commat;|\\u0040| ?[\[({] ?(?:at|@) ?[\])}] ?| at | @ )"
_DOT = r"(?: ?[\[({] ?(?:dot|\.) ?[\])}] ?| dot )"
# Python's \w leaves out accents and the vowel signs of South Asian scripts.
_LETTERS = r"\w\u0300-\u036f\u0900-\u0eff"
_LOCAL = rf"[{_LETTERS}.+'%=&;/!#$*?^~|`{{}}\\-]"
_LABEL = rf"(?:[{_LETTERS}-]|\\u[0-9a-f]{{4}})"
_GAP = r"(?:[ \u00a0\u202f().·/\u2010-\u2015-]|%20)"

_AT_SIGN = re.compile(_AT, re.IGNORECASE)
_SPELLED_DOT = re.compile(_DOT, re.IGNORECASE)
_LOCAL_PART = re.compile(rf"(?<!{_LOCAL}){_LOCAL}++(?:{_DOT}{_LOCAL}++)*+\Z", re.IGNORECASE)
_MAIL_DOMAIN = re.compile(rf"{_LABEL}++(?:(?:\.|%2e|{_DOT}){_LABEL}++)++", re.IGNORECASE)
# Most texts are no more than a contact in its normal form, and take a short cut.
_PLAIN_HOST = re.compile(r"[a-z0-9-]{1,63}(?:\.[a-z0-9-]{0,62}[a-z0-9]){1,9}")
_PLAIN_ADDRESS = re.compile(rf"[a-z0-9]+(?:[._+-][a-z0-9]+)*@{_PLAIN_HOST.pattern}")
_PLAIN_NUMBER = re.compile(r"\+?[0-9]{6,19}")
_HOST = re.compile(r"(?<![\w-])[\w-]++(?:\.[\w-]++)++(?!@)")
_DIGIT_RUN = re.compile(rf"(?:\+ ?|%2[Bb]|%20)?\(?[0-9](?:{_GAP}{{0,3}}[0-9]){{5,}}+")
_DIGIT_GROUP = re.compile(r"%2[0Bb]|([0-9]+)")
_DECIMAL_OR_DATE = re.compile(r"[0-9]{1,3}\.[0-9]{4,}|[0-9]{4}-[0-9]{2}-[0-9]{2}")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_UNSPACED_SCRIPT = "[\u2e80-\uffff]"
# What may come just before an address. A dot, dash or inner apostrophe makes it someone else's.
_BEFORE_ADDRESS = re.compile(
    rf"\\[nrt]|\\u[0-9a-fA-F]{{4}}|%(?!2[BbDdEe7]|5[Ff])[0-9a-fA-F]{{2}}|\.\.+|--+"
    rf"|(?<![^\W_])['._+-]|[=&;/!#$*?^~|`{{}}\\]|{_UNSPACED_SCRIPT}| dot "
)
# Where a host may end although letters follow, as in "acme.exampleTel".
_AFTER_HOST = re.compile(rf"(?<=[a-z])(?:\.?[A-Z]|[_-]+$|{_UNSPACED_SCRIPT}|\\u)")
_LONGEST_ADDRESS = 254
_PHONE_DIGITS = range(6, 20)

_WORDS = rf"{_LOCAL}+(?:{_DOT}{_LOCAL}+)*"
_ADDRESS_PATTERN = rf"(?i){_WORDS}(?:{_AT}{_WORDS})+"
# For polars: these cut out of a text every stretch in which `mentions` could find something.
STRETCH_PATTERNS = {
    ContactKind.EMAIL: (_ADDRESS_PATTERN,),
    ContactKind.DOMAIN: (_ADDRESS_PATTERN, r"[\w%\\-]+(?:\.[\w-]+)*\.[^\W\d][\w-]*(?:\.[\w-]+)*"),
    ContactKind.PHONE: (_DIGIT_RUN.pattern.removesuffix("+"),),
}


def mentions(text: str, kind: ContactKind) -> Iterator[Mention]:
    return _FINDERS[kind](text)


def normal_address(local: str, host: str) -> str:
    return f"{unicodedata.normalize('NFC', local).lower()}@{ascii_host(host)}"


def _decoded(text: str) -> str:
    text = _JSON_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), _SPELLED_DOT.sub(".", text))
    return html.unescape(unquote(text))


def _host_ends(text: str, start: int, end: int) -> list[int]:
    end = min(end, start + _LONGEST_ADDRESS)
    return [end, *(start + cut.start() for cut in _AFTER_HOST.finditer(text[start:end]))]


def _addresses(text: str) -> Iterator[Mention]:
    if _PLAIN_ADDRESS.fullmatch(text):
        yield 0, len(text), text
        return
    for at in _AT_SIGN.finditer(text):
        host = _MAIL_DOMAIN.match(text, at.end(), at.end() + _LONGEST_ADDRESS)
        window = max(0, at.start() - _LONGEST_ADDRESS)
        local = host and _LOCAL_PART.search(text[window : at.start()])
        if not host or not local:
            continue
        first = window + local.start()
        starts = [first, *(first + cut.end() for cut in _BEFORE_ADDRESS.finditer(local[0]))]
        for end in _host_ends(text, *host.span()):
            name = _decoded(text[at.end() : end])
            # Shortest first, so that "?to=jane@…" loses the address and keeps the rest.
            for start in reversed(starts):
                if start < at.start():
                    yield start, end, normal_address(_decoded(text[start : at.start()]), name)


def _parents(host: str) -> Iterator[str]:
    while "." in host:
        yield host
        host = host.partition(".")[2]


def _domains(text: str) -> Iterator[Mention]:
    if _PLAIN_HOST.fullmatch(text) or _PLAIN_ADDRESS.fullmatch(text):
        yield from ((0, len(text), domain) for domain in _parents(text.rpartition("@")[2]))
        return
    for start, end, address in _addresses(text):
        for domain in _parents(address.rpartition("@")[2]):
            yield start, end, domain
    for host in _HOST.finditer(text):
        start = host.start()
        # In "%2Facme.example" and "\nacme.example" the host begins after the escape.
        start += {"%": 2, "\\": 1}.get(text[start - 1 : start], 0)
        for end in _host_ends(text, start, host.end()):
            for domain in _parents(ascii_host(text[start:end])):
                yield start, end, domain


def _phones(text: str) -> Iterator[Mention]:
    if _PLAIN_NUMBER.fullmatch(text):
        yield 0, len(text), text
        return
    for run in _DIGIT_RUN.finditer(text):
        if _DECIMAL_OR_DATE.fullmatch(run[0]) or _is_part_of_an_id(text, run):
            continue
        groups = [group for group in _DIGIT_GROUP.finditer(text, *run.span()) if group[1]]
        international = run[0].startswith(("+", "%2B", "%2b"))
        skipped = 0
        # Numbers stand next to house numbers, hours and each other, so try each span of groups.
        for index, first in enumerate(groups):
            # The middle of "+44 20 7946 0018" is not another country's national number.
            if index == 0 or not international or skipped >= 8:
                sign = "+" if international and index == 0 else ""
                start = run.start() if index == 0 else first.start()
                digits = ""
                for group in groups[index : index + _PHONE_DIGITS.stop]:
                    digits += group[1]
                    if len(digits) >= _PHONE_DIGITS.stop:
                        break
                    if len(digits) in _PHONE_DIGITS:
                        yield start, group.end(), sign + digits
            skipped += len(first[1])


def _is_part_of_an_id(text: str, run: re.Match[str]) -> bool:
    neighbours = text[run.start() - 1 : run.start()] + text[run.end() : run.end() + 1]
    return run[0].isdigit() and any(letter in "abcdef" for letter in neighbours)


_FINDERS: dict[ContactKind, Callable[[str], Iterator[Mention]]] = {
    ContactKind.EMAIL: _addresses,
    ContactKind.DOMAIN: _domains,
    ContactKind.PHONE: _phones,
    # A name is sought only where its person was: see `people`.
    ContactKind.PERSON: lambda text: iter(()),
}
