"""The trades in `trades.toml`, and which of them a search term or a category names."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from anyascii import anyascii
from rapidfuzz import fuzz, process

from scrape_assets.core.errors import InputError

_Words = tuple[str, ...]

_LONGEST_CATEGORY = 500
_LONGEST_NAME_WORDS = 4
_PREMISES = frozenset({
    "agency", "business", "center", "centre", "clinic", "company", "contractor", "firm", "office",
    "practice", "salon", "service", "shop", "store", "studio",
})  # fmt: skip
# Kinds of business whose last word would pass for a trade.
_NOT_TRADES = frozenset({
    ("blood", "bank"), ("food", "bank"), ("sperm", "bank"), ("face", "painting"),
    ("shooting", "gallery"), ("pool", "cleaning"), ("luggage", "storage"), ("ski", "resort"),
    ("speech", "therapist"), ("occupational", "therapist"), ("image", "consultant"),
    ("career", "counseling"), ("computer", "hardware"),
})  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Trade:
    key: str
    within: str | None
    synonyms: tuple[str, ...]
    overture: frozenset[str]
    """Like `osm`, it includes the categories of the narrower trades."""
    osm: tuple[tuple[str, str], ...]
    google: str | None

    @property
    def label(self) -> str:
        return self.key.replace("_", " ")

    def has_overture_category(self, categories: Iterable[str]) -> bool:
        return any(
            category in self.overture or category.endswith(self._overture_endings)
            for category in categories
        )

    def has_osm_tag(self, tags: Mapping[str, str]) -> bool:
        return any(
            value in map(str.strip, tags[key].split(";")) for key, value in self.osm if key in tags
        )

    @cached_property
    def _overture_endings(self) -> tuple[str, ...]:
        return tuple(name[1:] for name in self.overture if name.startswith("*"))


@cache
def trades() -> tuple[Trade, ...]:
    declared = tomllib.loads((files(__package__) / "trades.toml").read_text(encoding="utf-8"))

    def with_narrower(key: str, field: str) -> list[str]:
        narrower = [entry for entry in declared.values() if entry.get("within") == key]
        return [value for entry in (declared[key], *narrower) for value in entry[field]]

    return tuple(
        Trade(
            key=key,
            within=entry.get("within"),
            synonyms=tuple(entry["synonyms"]),
            overture=frozenset(with_narrower(key, "overture")),
            osm=tuple(tag.partition("=")[::2] for tag in with_narrower(key, "osm")),
            google=entry.get("google"),
        )
        for key, entry in declared.items()
    )


def find_trade(text: str) -> Trade:
    """The trade that `text` names. A close match is only suggested: it may be another trade."""
    words = _words(text)
    if trade := _named(words) or _named(_without_premises(words)):
        return trade
    close = process.extract(
        words, list(_everyday_names()), scorer=fuzz.ratio, processor=" ".join, score_cutoff=65
    )
    keys = [classify(text), *(_everyday_names()[name].key for name, _, _ in close)]
    labels = list(dict.fromkeys(key.replace("_", " ") for key in keys if key))
    if labels:
        raise InputError(f"unknown trade {text!r}: did you mean {' or '.join(labels[:3])}?")
    known = ", ".join(sorted(trade.label for trade in trades()))
    raise InputError(f"unknown trade {text!r}: choose from {known}")


@lru_cache(maxsize=16_384)
def classify(category: str) -> str | None:
    """The trade key for a category, a list of them (first wins) or a path (`A > B`, last wins)."""
    for item in re.split(r"[,;|\n]", category[:_LONGEST_CATEGORY]):
        for step in reversed(item.split(">")):
            if trade := _classified(step):
                return trade.key
    return None


def _classified(category: str) -> Trade | None:
    words = _words(category)
    if _without_premises(words)[-2:] in _NOT_TRADES:
        return None
    return (
        _named(words)
        or _source_names().get(words)
        or _named(_without_premises(words))
        or _by_ending(words)
    )


def _by_ending(words: _Words) -> Trade | None:
    """English puts the kind last: a "family law attorney" is an attorney."""
    bare = _without_premises(words)
    for name in (words, bare):
        for length in range(_LONGEST_NAME_WORDS, 0, -1):
            ending = name[-length:]
            if not _PREMISES.issuperset(ending) and (trade := _named(ending)):
                return trade
    return None


def _named(words: _Words) -> Trade | None:
    return _everyday_names().get(words)


def _without_premises(words: _Words) -> _Words:
    return words[:-1] if len(words) > 1 and words[-1] in _PREMISES else words


def _words(text: str) -> _Words:
    plain = anyascii(text).lower().replace("'", "").replace("&", " and ")
    return tuple(_singular(word) for word in re.findall(r"[a-z0-9]+", plain))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return f"{word[:-3]}y"
    if word.endswith(("sses", "shes", "ches")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


@cache
def _everyday_names() -> dict[_Words, Trade]:
    return _index(lambda trade: (trade.key, *trade.synonyms))


@cache
def _source_names() -> dict[_Words, Trade]:
    return _index(
        lambda trade: (
            *(name for name in trade.overture if not name.startswith("*")),
            *(name for key, value in trade.osm for name in (value, f"{key}={value}")),
            *filter(None, [trade.google]),
        )
    )


def _index(names_of: Callable[[Trade], Iterable[str]]) -> dict[_Words, Trade]:
    # A narrower trade comes last, so it takes the names it shares with the wider one.
    widest_first = sorted(trades(), key=lambda trade: trade.within is not None)
    return {_words(name): trade for trade in widest_first for name in names_of(trade)}
