"""Collects a source's listings in an area, and widens the area ring by ring."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import phonenumbers

from scrape_assets.core.geography import Area, Box, Point, uncovered
from scrape_assets.core.listing import Listing
from scrape_assets.core.taxonomy import Trade

Finder = Callable[[Sequence[Box]], Iterable[tuple[Trade, Listing]]]
"""Gives at least the businesses in the boxes, each with the trade that it was found as."""


@dataclass
class Rings:
    """One place's search. A wider ring requests only the area that it adds."""

    area: Area
    _searched: list[Box] = field(default_factory=list)
    _found: dict[tuple[str, str | None], tuple[Trade, Listing]] = field(default_factory=dict)

    def search(self, find: Finder) -> None:
        """Search the part of the area not yet searched. Results are kept even if `find` fails."""
        boxes = self.area.boxes()
        if new_ground := uncovered(boxes, self._searched):
            for trade, listing in find(new_ground):
                self._found[trade.key, listing.source_id] = trade, listing
        self._searched = boxes

    def widen(self, limit_km: float) -> bool:
        """Widen the area. False if it is already at the limit."""
        narrower, self.area = self.area, self.area.widened(limit_km)
        return self.area != narrower

    def open_ids(self) -> set[str | None]:
        return {listing.source_id for _, listing in self._inside() if not listing.closed}

    def query(self, trade: Trade) -> str:
        return f"{trade.label} in {self.area.name}"

    def listings(self) -> Iterator[Listing]:
        for trade, listing in self._inside():
            yield replace(
                listing,
                query=self.query(trade),
                country=listing.country or self._likely_country(listing),
            )

    def _inside(self) -> Iterator[tuple[Trade, Listing]]:
        return (each for each in self._found.values() if self._serves_area(each[1]))

    def _serves_area(self, listing: Listing) -> bool:
        # A business that serves the area without premises in it has no position.
        if listing.latitude is None or listing.longitude is None:
            return True
        return self.area.contains(Point(listing.latitude, listing.longitude))

    def _likely_country(self, listing: Listing) -> str | None:
        """The searched place's country, unless a phone number is from another."""
        if not self.area.country:
            return None
        prefix = f"+{phonenumbers.country_code_for_region(self.area.country)}"
        abroad = any(
            each.startswith("+") and not each.startswith(prefix) for each in listing.phones
        )
        return None if abroad else self.area.country
