"""The one thing that a page's bytes cannot say for themselves: the charset in its HTTP header."""

import codecs

from w3lib.encoding import http_content_type_encoding, read_bom

# The bytes show Unicode better than a header does, and Python's own codecs are no charsets.
_NO_GUIDE = ("utf-", "unicode", "raw-unicode", "idna", "punycode")


def markup(body: bytes, content_type: str) -> bytes | str:
    """The body decoded as its header says, or left as bytes where they are the better guide."""
    encoding = http_content_type_encoding(content_type)
    if not encoding or encoding.startswith(_NO_GUIDE) or read_bom(body)[0] or _is_utf8(body):
        return body
    # Latin-1 is what servers say when nobody told them; the page's own <meta> then knows better.
    if encoding == "cp1252" and b"charset" in body[:2048].lower():
        return body
    try:
        return body.decode(encoding, errors="replace")
    except (LookupError, ValueError):
        return body


def _is_utf8(body: bytes) -> bool:
    """Accented text in another charset is all but never valid UTF-8 by chance."""
    try:
        codecs.utf_8_decode(body, "strict", True)
    except UnicodeDecodeError:
        return False
    return not body.isascii()
