"""The ciphers that address-hiding generators emit, each recognised by its shape.

A wrong match gives noise, which holds no address.
"""

import re
from collections.abc import Iterator

_STRING = r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')"""
_ASSIGNED = re.compile(rf"=\s*+{_STRING}")
_ARRAY_ITEM = re.compile(rf"\[\d+\]\s*+=\s*+{_STRING}")
_LITERAL = re.compile(_STRING)
_ESCAPE = re.compile(r"\\(?:([0-7]{3})|(.))", re.DOTALL)
_TABLE_OFFSET = re.compile(r"charCodeAt\(\w+\)\s*-\s*(\d{1,3})\s*\)")
_ORDER = re.compile(r"\[(\d{1,4}(?:,\s*\d{1,4}){5,}+)\]")
_ENKODED = re.compile(r'kode=\s*+((?:"(?:[^"\\]|\\.)*+"\s*+\+?\s*+)++)', re.DOTALL)
_ENKODER_SHIFT = re.compile(r"charCodeAt\(i\)-(\d)")
_SHIFTED_SCHEMES = {
    shift: "".join(chr(ord(each) + shift) for each in "mailto") for shift in range(-3, 6) if shift
}
_MAX_LAYERS = 30


def deciphered(code: str) -> Iterator[str]:
    """What `code` would write, for each cipher whose shape it has."""
    if "charAt" in code:
        strings = [_unquoted(a or b) for a, b in _ASSIGNED.findall(code) if len(a or b) > 4]
        if len(strings) >= 2:
            yield _lookup_table(code, *strings[:2])
            yield _sorted_key(code, *strings[:2])
            yield _shifted_key(code, *strings[:2])
    if "'@'" in code or '"@"' in code:
        yield _shuffled(code)
    if "64'" in code or '64"' in code:
        yield _backwards_array(code)
    if "charCodeAt" in code:
        yield from _shifted_codes(code)
    if "kode" in code:
        yield _enkoder(code)


def _unquoted(literal: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 8)) if found[1] else found[2], literal)


def _lookup_table(code: str, table: str, indexes: str) -> str:
    """Each character of the second string is an index into the first."""
    offset = _TABLE_OFFSET.search(code)
    if not offset:
        return ""
    positions = (ord(each) - int(offset[1]) for each in indexes)
    return "".join(table[each] for each in positions if 0 <= each < len(table))


def _sorted_key(code: str, key: str, coded: str) -> str:
    """A shuffled alphabet stands for the same alphabet in order."""
    if ".sort()" not in code:
        return ""
    return coded.translate(str.maketrans(key, "".join(sorted(key))))


def _shifted_key(code: str, coded: str, key: str) -> str:
    """A shuffled alphabet, rotated by the length of the message."""
    if "indexOf" not in code or "shift" not in code:
        return ""
    shift = len(coded) % len(key)
    return coded.translate(str.maketrans(key[shift:] + key[:shift], key))


def _shuffled(code: str) -> str:
    """An array of characters, and another with the place of each."""
    order = _ORDER.search(code)
    if not order:
        return ""
    characters = [_unquoted(a or b) for a, b in _LITERAL.findall(code, 0, order.start())]
    places = [int(each) for each in order[1].split(",")]
    if len(characters) < len(places):
        return ""
    return "".join(each for _, each in sorted(zip(places, characters[-len(places) :], strict=True)))


def _backwards_array(code: str) -> str:
    """CodeIgniter and ExpressionEngine: characters and marked codes, last first."""
    items = [_unquoted(a or b) for a, b in _ARRAY_ITEM.findall(code)]
    return "".join(f"&#{item[1:]};" if item[1:].isdigit() else item for item in reversed(items))


def _shifted_codes(code: str) -> Iterator[str]:
    """A link whose every character is a few codes off."""
    for shift, scheme in _SHIFTED_SCHEMES.items():
        if scheme in code:
            literals = (_unquoted(a or b) for a, b in _LITERAL.findall(code))
            for literal in (each for each in literals if scheme in each):
                yield "".join(chr((ord(each) - shift) % 128) for each in literal)


def _enkoder(code: str) -> str:
    """Hivelogic's Enkoder: layers of reversal, swapped pairs and shifted codes."""
    for _ in range(_MAX_LAYERS):
        layer = _ENKODED.search(code)
        if not layer:
            break
        text = "".join(_unquoted(double) for double, _ in _LITERAL.findall(layer[1]))
        step = code[layer.end() :]
        if shift := _ENKODER_SHIFT.search(step):
            text = "".join(chr((ord(each) - int(shift[1])) % 128) for each in text)
        elif "reverse()" in step:
            text = text[::-1]
        elif "charAt(i+1)" in step:
            text = "".join(text[index : index + 2][::-1] for index in range(0, len(text), 2))
        code = text
    return code
