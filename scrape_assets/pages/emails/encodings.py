"""Undoes the encodings that hide an address. Each gives an empty string for other input."""

import base64
import codecs
import re
from urllib.parse import unquote

from scrape_assets.pages.markup import unescape

_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{2,2000}={0,2}")
_JS_ESCAPE = re.compile(
    r"\\{1,8}+(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([01][0-7]{2})|(.))", re.DOTALL
)
_CRYPTX = re.compile(r"(?:[0-9][!-\x7f]){6,200}")
_TYPO3_RANGES = (range(0x2B, 0x3B), range(0x40, 0x5B), range(0x61, 0x7B))


def cloudflare(digits: str) -> str:
    """Hexadecimal bytes, each XORed with the first."""
    try:
        key, *body = bytes.fromhex(digits)
    except ValueError:
        return ""
    return unescape(bytes(each ^ key for each in body).decode(errors="replace"))


def typo3(token: str) -> str:
    """A shifted `mailto:` link. Its first letter gives the shift."""
    if not token:
        return ""
    shift = ord("m") - ord(token[0])
    rotation = {
        code: span[(code - span.start + shift) % len(span)]
        for span in _TYPO3_RANGES
        for code in span
    }
    # Scripts copied from early versions shift every character, without wrapping round.
    plain_shift = {code: max(code + shift, 0) for code in range(0x20, 0x80) if shift > -0x80}
    links = (token.translate(table) for table in (rotation, plain_shift))
    return next((link for link in links if link.startswith("mailto:")), "")


def cryptx(token: str) -> str:
    """Pairs of a digit and a character that is so many codes too high."""
    if not _CRYPTX.fullmatch(token):
        return ""
    pairs = zip(token[::2], token[1::2], strict=True)
    return "".join(chr(ord(character) - int(shift)) for shift, character in pairs)


def from_hex(digits: str) -> str:
    try:
        return bytes.fromhex(digits).decode()
    except ValueError:
        return ""


def rot13(text: str) -> str:
    return codecs.encode(text, "rot13")


def from_base64(value: str) -> str:
    if not _BASE64.fullmatch(value):
        return ""
    try:
        text = base64.urlsafe_b64decode(value.rstrip("=") + "==").decode()
    except ValueError:
        return ""
    return text if text.strip().isprintable() else ""


def js_unescape(code: str) -> str:
    """Resolve backslash escapes, also the doubled ones of JSON inside JSON."""

    def character(found: re.Match[str]) -> str:
        if digits := found[1] or found[2]:
            return chr(int(digits, 16))
        if found[3]:
            return chr(int(found[3], 8))
        return " " if found[4] in "nrt" else found[4]

    return _JS_ESCAPE.sub(character, code)


def web_unescape(text: str) -> str:
    """Resolve percent escapes and character references."""
    return unescape(unquote(text))
