"""Decides which of a search's hits it takes, and tells the user what it did."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from scrape_assets.core.campaign.sources import SearchSource
from scrape_assets.core.listing import Listing
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.terms import Fit, Hit, Term

_SERVICES = {"overture": "Overture", "osm": "OpenStreetMap", "google": "Google"}
_SUGGESTIONS = 3
_CATEGORIES_SHOWN = 5


@dataclass
class _Tier:
    """The hits of one fit for one term."""

    ids: set[str | None] = field(default_factory=set)
    open_ids: dict[str, set[str | None]] = field(default_factory=lambda: defaultdict(set))
    """By area."""
    doubtful: set[str | None] = field(default_factory=set)
    categories: Counter[str] = field(default_factory=Counter)
    held: list[Listing] = field(default_factory=list)


class Findings:
    """Hits of the best fit pass straight through. Others are held until none better can come."""

    def __init__(self, source: SearchSource, terms: list[Term]) -> None:
        self._source = source
        self._tiers = {term: {fit: _Tier() for fit in Fit} for term in terms}

    def add(self, area: str, hit: Hit) -> bool:
        """Count a hit within an area, and say whether it is taken at once."""
        fit, id_ = hit.match.fit, hit.listing.source_id
        tier = self._tiers[hit.term][fit]
        if hit.is_doubtful:
            tier.doubtful.add(id_)
            return False
        if id_ not in tier.ids:
            tier.ids.add(id_)
            tier.categories.update(hit.match.categories)
        if fit is Fit.NEAR or fit > self._best(hit.term):
            return False
        if not hit.listing.closed:
            tier.open_ids[area].add(id_)
        if fit is not Fit.CATEGORY:
            tier.held.append(hit.listing)
        return fit is Fit.CATEGORY

    def held(self) -> Iterator[Listing]:
        for term in self._tiers:
            yield from self._taken(term).held

    def open_count(self, area: str | None = None) -> int:
        ids = (
            ids
            for term in self._tiers
            for own, ids in self._taken(term).open_ids.items()
            if area in (None, own)
        )
        return len(set().union(*ids))

    @property
    def may_be_mistyped(self) -> bool:
        """Whether nothing was found, and some words are not known to be a trade."""
        terms = self._tiers
        return not any(map(self._is_found, terms)) and not all(term.trade for term in terms)

    def notes(self) -> Iterator[str]:
        """How each term that found something was understood, and what was left out."""
        for term in filter(self._is_found, self._tiers):
            if not term.trade:
                yield self._how_found(term)
        taken = map(self._taken, filter(self._is_found, self._tiers))
        if doubtful := set().union(*(tier.doubtful for tier in taken)):
            yield f"Left out {self._doubts(len(doubtful))}"

    def misses(self) -> Iterator[str]:
        """What to try for each term that found nothing."""
        for term, tiers in self._tiers.items():
            if self._is_found(term):
                continue
            doubtful = set().union(*(tiers[fit].doubtful for fit in Fit if fit is not Fit.NEAR))
            sought = "" if term.trade else ", as a category or in names"
            ways = [
                f"{self._service} has no {term.label!r} there{sought}.",
                f"It left out {self._doubts(len(doubtful))}." if doubtful else "",
                self._suggestions(term),
                f"Try {'' if term.trade else 'other words, '}a wider area or another source.",
            ]
            yield " ".join(filter(None, ways))

    @property
    def _service(self) -> str:
        return _SERVICES[self._source.source]

    def _best(self, term: Term) -> Fit:
        tiers = self._tiers[term]
        return next((fit for fit in (Fit.CATEGORY, Fit.KIND) if tiers[fit].ids), Fit.NAME)

    def _taken(self, term: Term) -> _Tier:
        return self._tiers[term][self._best(term)]

    def _is_found(self, term: Term) -> bool:
        return bool(self._taken(term).ids)

    def _how_found(self, term: Term) -> str:
        fit = self._best(term)
        if self._source.source == "google":
            return f"Searched {term.label!r} as Google's free text"
        if fit is Fit.NAME:
            said = (
                f"Searched {term.label!r} in names, as {self._service} has no such category there"
            )
            return ". ".join(filter(None, (said, self._suggestions(term))))
        categories = self._tiers[term][fit].categories.most_common()
        more = ", ..." * (len(categories) > _CATEGORIES_SHOWN)
        shown = _counted(categories[:_CATEGORIES_SHOWN])
        return f"Searched {term.label!r} as {self._service}'s own category: {shown}{more}"

    def _suggestions(self, term: Term) -> str:
        near = self._tiers[term][Fit.NEAR].categories
        closest = max(map(term.closeness, near), default=0)
        best = [each for each in near.most_common() if term.closeness(each[0]) == closest]
        return f"Did you mean {_counted(best[:_SUGGESTIONS])}?" if best else ""

    def _doubts(self, count: int) -> str:
        return (
            f"{count:,} that {self._service} gives a confidence below"
            f" {self._source.min_confidence:g}; {Phrase.MIN_CONFIDENCE} lets them in"
        )


def _counted(categories: list[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in categories)
