"""The word lists of `words.toml`, in the form in which text is compared with them."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from scrape_assets.pages.keywords import any_of, latin_letters

_LISTS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))


@lru_cache(maxsize=4_096)
def plain(text: str) -> str:
    """Its words, in lower case and without accents, digits or punctuation."""
    return " ".join(latin_letters(text.replace("\0", " ")).decode().split())


def listed(table: str, name: str) -> frozenset[str]:
    return frozenset(map(plain, _LISTS[table][name].split()))


def phrase(name: str, then: str = r"\b") -> re.Pattern[str]:
    """Finds one of a list's phrases in plain text."""
    return re.compile(rf"\b{any_of(listed('phrases', name))}{then}")
