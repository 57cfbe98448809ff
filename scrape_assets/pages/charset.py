"""Turns a page's bytes into text."""

from w3lib.encoding import html_body_declared_encoding, read_bom

# Python knows these names, but a page that was readable as ASCII cannot be in them.
_IMPOSSIBLE = ("utf-16", "utf-32", "utf-7", "idna", "punycode", "unicode", "raw-unicode")
_JIS_ESCAPE = b"\x1b"


def as_text(html: bytes | str) -> str:
    """Decode by the byte order mark, else as UTF-8 if valid, else as declared, else as Western."""
    if isinstance(html, str):
        return html
    encoding, mark = read_bom(html)
    if encoding and mark:
        return html[len(mark) :].decode(encoding, "replace")
    # Valid UTF-8 is almost never an accident, while stale declarations are common.
    if _JIS_ESCAPE not in html:
        try:
            return html.decode()
        except UnicodeDecodeError:
            pass
    try:
        # The library panics on a page that is cut off just after `<meta`.
        declared = html_body_declared_encoding(html + b" ")
        if declared and not declared.startswith(_IMPOSSIBLE):
            text = html.decode(declared, "replace")
            # With no letter beyond ASCII that decodes, the declaration is simply wrong.
            if "\ufffd" not in text or not text.replace("\ufffd", "").isascii():
                return text
    except (LookupError, ValueError):
        pass
    return html.decode("cp1252", "replace")
