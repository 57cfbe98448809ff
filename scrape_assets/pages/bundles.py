"""Turns a site's script or data file into a small page of what it would show. Nothing is run.

A bundle also holds libraries, with their authors' addresses, and forms with sample values. So
only strings are taken, and only those that nothing marks as one of these.
"""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.emails.encodings import js_unescape
from scrape_assets.pages.emails.syntax import addresses_in
from scrape_assets.pages.markup import flatten, readable

_REACH = 300
_COMMENT_REACH = 3_000
_MAX_PROSE = 20_000
_MAX_ASSEMBLED = 5
_CODE_REACH = 700

_AT = re.compile(r"(?:@|\\u0040|\\x40)(?=[\w-]{1,63}+\.\w)")
_BARE_AT = re.compile(r"""["'`](?:@|&#64;)[\w.-]{0,63}+["'`]\s*+[+)]|\}@\$\{""")
_CALL_LINK = re.compile(
    r"(?:tel:|https://wa\.me/|https://api\.whatsapp\.com/send/?\?phone=)"
    r"\+?[0-9(][0-9 ().%-]{5,30}"
)
_NUMBER = re.compile(
    r"""["'`>]([^"'`<>{}=;\n0-9+(]{0,30}+[+(]{0,2}[0-9][0-9 ().-]{6,22}[0-9]) ?["'`<]"""
)
_PHONE_KEY = re.compile(r"""(?:phone|tel|mobile|whatsapp)\w{0,10}["']?\s*[:=]\s*$""", re.IGNORECASE)
_SHOWN_KEY = re.compile(r"""(?:children|text|label|value|content)["']?\s*:\s*\[?$""")
_PROSE = re.compile(
    r"""["'`>]([^\W\d_][^"`<>{}=;\\|\n]{3,400}+)(?=["`<])|'([^\W\d_][^'"`<>{}=;\\|\n]{3,400}+)'"""
)
_CODE_WORDS = re.compile(
    r"^[a-z]|\w\(|&&|[a-z]\.[a-zA-Z]|_|\b(?:React|undefined|null|must|Cannot|Invalid)\b"
)
_STRING_EDGE = re.compile(r"""["`\n]|(?<!\w)'|'(?!\w)""")
_LIBRARY_CREDIT = re.compile(
    r"\b(?:authors?|bugs)\b|maintainer|contributor|_npmUser|copyright ?\(c\)|@licen[sc]e",
    re.IGNORECASE,
)
_NOT_SHOWN = re.compile(
    # How programmers sign their work; a comparison; a form's recipient; an error's message.
    r"""(?:<|[=!]==?\s*["']|\b(?:to|from|b?cc)["']?\s*:\s*["']|(?:Error|warn|error)\([^()]*"""
    # One of a list of people: users or reviewers.
    r"""|(?:\[|\},)\s*\{[^{}]*name["']?\s*:[^{}]*(?:mail|phone)["']?\s*:\s*["'])[\w.+-]*$"""
)
_SAMPLE = re.compile(
    r"""(?:placeholder\w*(?:["'],)?|\b(?:hint|mask|mock\w*|sample|ex[ae]mpl[eo]|ejemplo)["']?\s*[:=]"""
    r"""|\b(?:e\.g\.|ex:|z\.b\.))[^,;{}\n]{0,60}$""",
    re.IGNORECASE,
)
_COMMENT_START = re.compile(r"(?<![\w*])/\*[!*\s]")
_LINE_COMMENT = re.compile(r"(?:^|[\s;{}])//")


def page_of_script(code: str, page: str, loads: Iterable[str]) -> str:
    """HTML with the contacts and sentences of a script on `page`, naming what it `loads`."""
    parts = [
        *(f"<p>{escape(line)}</p>" for line in _prose(code)),
        *_addresses(code, Document("", page)),
        *_phones(code),
        *(f"<script>{piece}</script>" for piece in _assembling_code(code)),
        *(f'<script src="{escape(url)}"></script>' for url in loads),
    ]
    return "\n<hr>".join(dict.fromkeys(parts))


def _addresses(code: str, page: Document) -> Iterator[str]:
    for sign in islice(_AT.finditer(code), MAX_SIGHTINGS):
        before = code[max(sign.start() - _REACH, 0) : sign.start()]
        start = _STRING_EDGE.split(js_unescape(before))[-1]
        end = _STRING_EDGE.split(js_unescape(code[sign.end() : sign.end() + _REACH]))[0]
        if not addresses_in(f"{start}@{end}") or _is_aside(code, sign.start()):
            continue
        is_own = page.is_own(re.split(r"[^\w.-]", end)[0].rstrip(".").lower())
        if not is_own and _is_somebody_elses(before):
            continue
        # The words before it may say whose it is.
        lead, value = escape("".join(_prose(before[-150:])[-1:])), f"{start}@{end}"
        if start.startswith("mailto:"):
            yield f'<p>{lead} <a href="{escape(value)}"></a></p>'
        else:
            yield f"<p>{lead} {escape(readable(flatten(value)))}</p>"


def _is_somebody_elses(before: str) -> bool:
    """Whether the code up to a contact makes it a library's, a customer's or the programmer's."""
    statement = re.split(r"[;}]|\*/", before[-120:])[-1]
    return bool(_LIBRARY_CREDIT.search(statement) or _NOT_SHOWN.search(before))


def _phones(code: str) -> Iterator[str]:
    for link in islice(_CALL_LINK.finditer(code), MAX_SIGHTINGS):
        if not _is_aside(code, link.start()):
            yield f'<a href="{link[0]}"></a>'
    for found in islice(_NUMBER.finditer(code), MAX_SIGHTINGS):
        before, text = code[max(found.start() - 40, 0) : found.start()], found[1]
        start = found.start(1)
        if _is_aside(code, start) or _is_somebody_elses(code[max(start - _REACH, 0) : start]):
            continue
        if _PHONE_KEY.search(before):
            yield f"<p>Phone: {escape(text)}</p>"
        # Drawings and tables of constants are rows of digits too.
        elif text[0] == "+" or found[0][0] == ">" or _SHOWN_KEY.search(before):
            yield f"<p>{escape(text)}</p>"


def _is_aside(code: str, offset: int) -> bool:
    """Whether an offset is in a comment, or in a sample value."""
    before = code[max(offset - _COMMENT_REACH, 0) : offset]
    line = before[-_REACH:].rpartition("\n")[2]
    is_in_comment = _COMMENT_START.search(before.rpartition("*/")[2]) or _LINE_COMMENT.search(line)
    return bool(is_in_comment or _SAMPLE.search(line[-80:]))


def _prose(code: str) -> list[str]:
    """Text by which to tell whose site it is. A bundle has its libraries first, so the last."""
    lines = dict.fromkeys(double or single for double, single in _PROSE.findall(code))
    kept, size = [], 0
    for line in reversed(lines):
        # A contact is taken only by the rules above.
        if " " in line and "@" not in line and not _CODE_WORDS.search(line):
            kept.append(re.sub(r"[0-9][0-9 ().-]{7,}", " ", line))
            size += len(line)
            if size > _MAX_PROSE:
                break
    return kept[::-1]


def _assembling_code(code: str) -> Iterator[str]:
    """The statements around an at sign that is joined to other strings, for the page decoders."""
    for sign in islice(_BARE_AT.finditer(code), _MAX_ASSEMBLED):
        start = max(sign.start() - _CODE_REACH, 0)
        piece = code[start : sign.end() + _CODE_REACH]
        piece = re.split(r"[;{\n]", piece, maxsplit=1)[-1] if start else piece
        if not _is_aside(code, sign.start()):
            yield piece.replace("</", "<\\/")
