"""What a search looks for, and how well a place answers to it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from scrape_assets.core.errors import InputError
from scrape_assets.core.listing import Listing
from scrape_assets.core.taxonomy import PlaceCategories, Trade, named_trade, singular_words, trades

_Words = tuple[str, ...]

_JOINING = frozenset({"and", "or"})
_GENERIC = _JOINING | {
    "agency", "b2b", "business", "center", "centre", "company", "contractor", "facility", "firm",
    "of", "office", "place", "provider", "service", "shop", "store", "the", "venue",
}  # fmt: skip
# Everyday words for categories whose names do not have them.
_CATEGORIES_CALLED: dict[_Words, tuple[str, ...]] = {
    ("church",): ("christian_place_of_worship", "church_cathedral"),
    ("mosque",): ("muslim_place_of_worship",),
    ("synagogue",): ("jewish_place_of_worship",),
    ("factory",): ("manufacturer",),
    ("manufacturing",): ("manufacturer",),
}
_CLOSE_SPELLING = 80
_SHORTEST_MISSPELT = 5
# "Church Street Cafe" and "Church's Chicken" are no churches.
_NOT_THE_THING = r"(?!['’]s\b|\W+(?:street|st|road|rd|avenue|ave|lane|square|hill)\b)"
_SPACELESS_SCRIPTS = "\u0e00"


class Fit(IntEnum):
    """A search takes the places of the best fit that its area holds."""

    CATEGORY = 0
    KIND = 1
    """A category that ends in the term, as `towing_service` and `auto_manufacturer` do."""
    NAME = 2
    NEAR = 3
    """Never taken: its category is suggested."""


class Match(NamedTuple):
    fit: Fit
    categories: tuple[str, ...] = ()
    """The ones that gave the fit, in plain words."""


@dataclass(frozen=True)
class Term:
    """One of our trades, or else free words."""

    label: str
    trade: Trade | None = field(default=None, compare=False)
    """The label decides it, and every hit would hash all of its categories."""

    @classmethod
    def of(cls, text: str) -> "Term":
        if trade := named_trade(text):
            return cls(trade.label, trade)
        if not singular_words(text) or not any(map(str.isalnum, text)):
            raise InputError(f"{text!r} has no word to search for")
        term = cls(" ".join(text.lower().replace("_", " ").split()))
        # Plain slips are caught before anything is downloaded or paid for.
        for trade in term.close_trades:
            if _is_slip(" ".join(singular_words(text)), " ".join(singular_words(trade.label))):
                raise InputError(f"unknown trade {text!r}: did you mean {trade.label}?")
        return term

    @property
    def google(self) -> str | None:
        return self.trade.google if self.trade else None

    @cached_property
    def stems(self) -> _Words:
        """The telling words as written, without what a plural changes."""
        words = re.findall(r"[^\W_]+", self.label)
        telling = [word for word in words if not _GENERIC.issuperset(singular_words(word))]
        return tuple(map(_stem, telling or words))

    @property
    def category_stems(self) -> _Words:
        """A category that fits has one of these."""
        others = _CATEGORIES_CALLED.get(self._words, ())
        return (*self.stems, *(name.rpartition("_")[2] for name in others))

    def match(self, place: PlaceCategories, name: str, brand: str | None) -> Match | None:
        """How free words fit a place."""
        own = self.match_categories(place)
        if own and own.fit < Fit.NAME:
            return own
        # An alternate category is often wrong, so the name must bear it out.
        alternates = [each for each in place.alternates if _fit(self._words, each) is Fit.CATEGORY]
        if alternates and any(plain(stem) in plain(name) for stem in self.stems):
            return Match(Fit.CATEGORY, (alternates[0].replace("_", " "),))
        # "State Farm" is no farm, but "subway" does mean the brand.
        is_brand_word = brand and self._is_in(brand) and singular_words(brand) != self._words
        if self._is_in(name) and not is_brand_word:
            return Match(Fit.NAME)
        return own

    def match_categories(self, place: PlaceCategories) -> Match | None:
        """The fit by its primary and wider categories alone."""
        own = dict.fromkeys(filter(None, (*place.hierarchy, place.primary)))
        fits = [(_fit(self._words, each), each.replace("_", " ")) for each in own]
        fits += [
            (Fit.NEAR, each.label) for each in self.close_trades if each.has_overture_place(place)
        ]
        best = min((fit for fit, _ in fits if fit is not None), default=None)
        if best is None:
            return None
        return Match(best, tuple(dict.fromkeys(name for fit, name in fits if fit is best)))

    def closeness(self, category: str) -> float:
        """The share of the term's telling words that a suggested category has."""
        if any(category == trade.label for trade in self.close_trades):
            return 1
        return _shared(self._words, singular_words(category))

    @cached_property
    def close_trades(self) -> list[Trade]:
        """The trades of which the term may be a misspelling."""
        written = " ".join(self._words)
        return [
            trade
            for trade in trades()
            if any(
                _are_spelt_alike(written, " ".join(singular_words(name)))
                for name in (trade.label, *trade.synonyms)
            )
        ]

    @cached_property
    def _words(self) -> _Words:
        return singular_words(self.label)

    @cached_property
    def _in_name(self) -> re.Pattern[str]:
        words = re.findall(r"[^\W_]+(?:['’]s\b)?", plain(self.label))
        if max(self.label) >= _SPACELESS_SCRIPTS:
            return re.compile(r"\W*".join(map(re.escape, words)))
        forms = (_forms(word) for word in words if word not in _JOINING or len(words) == 1)
        return re.compile(r"\b" + r"\W*(?:and\W+)?".join(forms) + rf"\b{_NOT_THE_THING}")

    def _is_in(self, name: str) -> bool:
        return bool(self._in_name.search(plain(name)))


class Hit(NamedTuple):
    term: Term
    listing: Listing
    match: Match = Match(Fit.CATEGORY)
    is_doubtful: bool = False
    """Whether the source itself doubts that the place exists."""


def terms_of(texts: Iterable[str]) -> list[Term]:
    return list(dict.fromkeys(map(Term.of, texts)))


def plain(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.lower())
    return "".join(each for each in letters if not unicodedata.category(each).startswith("M"))


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ies|y|(?<=[sh])es|(?<!s)s)$", "", word)


def _forms(word: str) -> str:
    if word[-2:] in ("'s", "’s"):
        return rf"{re.escape(word[:-2])}['’]?s"
    stem = _stem(word)
    return re.escape(stem) + ("(?:y|ies?)" if word[len(stem) :] in ("y", "ies") else "(?:e?s)?")


@lru_cache(maxsize=16_384)
def _fit(term: _Words, category: str) -> Fit | None:
    words = singular_words(category)
    if words == term or category in _CATEGORIES_CALLED.get(term, ()):
        return Fit.CATEGORY
    wanted = _bare(term)
    parts = (tuple(part) for _, part in groupby(words, _JOINING.__contains__))
    # With premises, "machine shop" is no "vending machine": the whole term must be there.
    is_kind = _bare(words) == wanted or words[-len(term) :] == term
    if is_kind or any(_bare(part)[-len(term) :] == term for part in parts):
        return Fit.KIND
    return Fit.NEAR if _shared(term, words) >= 0.5 else None


def _bare(words: _Words) -> _Words:
    return tuple(word for word in words if word not in _GENERIC) or words


def _shared(term: _Words, category: _Words) -> float:
    wanted = _bare(term)
    found = sum(any(_are_spelt_alike(word, other) for other in category) for word in wanted)
    return found / len(wanted)


def _is_slip(written: str, name: str) -> bool:
    """A letter dropped or two swapped. Another ending or letter often makes another word."""
    if len(name) <= _SHORTEST_MISSPELT or name.startswith(written):
        return False
    is_swapped = sorted(written) == sorted(name)
    return (is_swapped or len(written) < len(name)) and OSA.distance(written, name) == 1


def _are_spelt_alike(word: str, other: str) -> bool:
    if min(len(word), len(other)) < _SHORTEST_MISSPELT or word[0] != other[0]:
        return word == other
    return fuzz.ratio(word, other) >= _CLOSE_SPELLING
