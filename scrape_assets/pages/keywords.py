"""Helpers for keyword lists: parsing, accent folding and compiling to regular expressions."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

_ACCENT = re.compile("[\u0300-\u036f]")


def words(text: str) -> frozenset[str]:
    """Split a keyword list at white space. An underscore in an entry stands for a space."""
    return frozenset(word.replace("_", " ") for word in text.split())


def any_of(keywords: Iterable[str]) -> str:
    """A pattern for the longest of `keywords`, as a prefix tree: `re` tries branches one by one."""
    ordered = sorted(set(keywords))
    branches = [
        re.escape(first) + any_of(word[1:] for word in group)
        for first, group in groupby(filter(None, ordered), key=lambda word: word[0])
    ]
    if not branches:
        return ""
    if "" in ordered:
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def fold(text: str) -> str:
    """Lower case without accents, the form in which word lists are compared."""
    if text.isascii():
        return text.lower()
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.lower()))
    return plain.replace("ł", "l").replace("ı", "i").replace("ø", "o").replace("ß", "ss")


def latin_letters(text: str) -> bytes:
    """A fast, rough `fold`. Non-Latin-1 text becomes `?`, and non-letters except NUL, spaces."""
    return (
        text.replace("?", " ")
        .replace("İ", "i")
        .encode("latin-1", "replace")
        .translate(_LATIN_LETTERS)
    )


_LATIN_LETTERS = bytes(
    ord(fold(each)[0] if (each.isalpha() and fold(each).isascii()) or each in "?\0" else " ")
    for each in map(chr, range(256))
)
