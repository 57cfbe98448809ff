"""Searches Google Maps through the Text Search of the Places API (New)."""

import math
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from scrape_assets.core.campaign.sources import SearchSource
from scrape_assets.core.errors import AbortError
from scrape_assets.core.geography import Box
from scrape_assets.core.listing import Listing
from scrape_assets.core.normalise.reviews import read_review
from scrape_assets.net.service import Service, ServiceClient, ServiceReply, host_of, with_path
from scrape_assets.pipeline.listings.cache import Cache
from scrape_assets.pipeline.listings.terms import Hit, Term

GOOGLE_PLACES = Service(name="Google Places")
LICENCE = "Google Maps Platform Terms of Service"
KEEP_DAYS = 30

_DOLLARS_PER_REQUEST = 0.035
"""The list price of a page that has websites, phones and ratings."""
_DOLLARS_WITH_REVIEWS = 0.04
"""Reviews move a request from the SKU Text Search Enterprise to Enterprise + Atmosphere."""
_PAGE_SIZE = 20
_PAGES = 3
_BUSINESSES_PER_REQUEST = 10
"""For the cost estimate. Less than a full page, since a split cell is requested again."""
_SMALLEST_CELL_KM = 0.05
_FIELDS = (
    "id", "displayName", "formattedAddress", "addressComponents", "location", "primaryType",
    "types", "websiteUri", "nationalPhoneNumber", "internationalPhoneNumber", "rating",
    "userRatingCount", "businessStatus", "googleMapsUri",
)  # fmt: skip
_REVIEW_FIELDS = ("rating", "originalText", "text", "publishTime")
_REMEDIES = {
    "API_KEY_INVALID": "the API key is not valid; check SCRAPE_ASSETS_GOOGLE_PLACES_KEY",
    "SERVICE_DISABLED": "enable Places API (New) in the key's Google Cloud project",
    "BILLING_DISABLED": "enable billing in the key's Google Cloud project",
}

_Place = Mapping[str, Any]


@dataclass(kw_only=True)
class GooglePlaces:
    url: str
    key: str = field(repr=False)
    terms: Sequence[Term]
    client: ServiceClient
    cache: Cache
    with_reviews: bool
    """Ask for each place's reviews too, of which Google gives up to five. It costs more."""
    crowded_spots: int = 0
    """Cells too small to split that still hit the cap, so that some businesses are missing."""

    def find(self, boxes: Sequence[Box]) -> Iterator[Hit]:
        # Widest cells first, so that a budget which runs out has covered the area evenly.
        cells = deque((term, box) for box in boxes for term in self.terms)
        while cells:
            term, box = cells.popleft()
            listings = []
            for place in self._places(term, box):
                listings.append(self._listing(place))
                yield Hit(term, listings[-1])
            if len(listings) < _PAGES * _PAGE_SIZE:
                continue
            # A trade without premises has no location, and would fill every smaller cell too.
            if box.diagonal_km > _SMALLEST_CELL_KM and any(
                listing.latitude is not None for listing in listings
            ):
                cells.extend((term, quarter) for quarter in box.quarters())
            else:
                self.crowded_spots += 1

    def _places(self, term: Term, box: Box) -> Iterator[_Place]:
        request = _request(term, box)
        cache_key = [self.url, request, *["reviews"] * self.with_reviews]
        if (places := self.cache.get(cache_key)) is not None:
            yield from places
            return
        places = []
        paging: dict[str, str] = {}
        # A short page may still have a next one. The bound guards against endless paging.
        for _ in range(_PAGES * _PAGE_SIZE):
            page = self._ask({**request, **paging})
            found = [_without_reviewers(place) for place in page.get("places", ())]
            places += found
            yield from found
            if not page.get("nextPageToken"):
                break
            paging = {"pageToken": page["nextPageToken"]}
        self.cache.put(cache_key, places)

    def _ask(self, request: Mapping[str, object]) -> Any:
        fields = (*_FIELDS, "reviews") if self.with_reviews else _FIELDS
        mask = ",".join([*(f"places.{name}" for name in fields), "nextPageToken"])
        reply = self.client.request(
            "POST",
            with_path(self.url, "v1", "places:searchText"),
            json=request,
            headers={"X-Goog-Api-Key": self.key, "X-Goog-FieldMask": mask},
            is_whole=_is_page,
        )
        if reply.status != 200:
            cause = _cause(reply).replace(self.key, "[key]")[:400]
            raise AbortError(f"Google Places refused the search (HTTP {reply.status}): {cause}")
        return reply.json()

    def _listing(self, place: _Place) -> Listing:
        try:
            return _listing(place)
        except (KeyError, TypeError, AttributeError):
            raise AbortError(f"{host_of(self.url)} did not answer as Google Places does") from None


def cost_estimate(source: SearchSource) -> str:
    fewest = len(source.find) * (len(source.places) + bool(source.bbox))
    likely = max(fewest, math.ceil((source.target or 0) / _BUSINESSES_PER_REQUEST))
    least, most = (
        priced(requests, with_reviews=source.reviews)
        for requests in (min(likely, source.max_requests), source.max_requests)
    )
    return (
        f"Google Places cost estimate: from {least} up to the budget of {most}, at about "
        f"{_BUSINESSES_PER_REQUEST} businesses a request and before any free allowance"
    )


def priced(requests: int, *, with_reviews: bool) -> str:
    dollars = requests * (_DOLLARS_WITH_REVIEWS if with_reviews else _DOLLARS_PER_REQUEST)
    return f"{requests} request{'s' * (requests != 1)} (${dollars:.2f})"


def _request(term: Term, box: Box) -> dict[str, object]:
    rectangle = {
        "low": {"latitude": box.south, "longitude": box.west},
        "high": {"latitude": box.north, "longitude": box.east},
    }
    return {
        "textQuery": term.label,
        **({"includedType": term.google} if term.google else {}),
        "locationRestriction": {"rectangle": rectangle},
        "includePureServiceAreaBusinesses": True,
        "pageSize": _PAGE_SIZE,
    }


def _is_page(reply: ServiceReply) -> bool:
    page = reply.json()
    return isinstance(page, dict) and isinstance(page.get("places", []), list)


def _cause(reply: ServiceReply) -> str:
    try:
        error = reply.json()["error"]
        reasons = [each["reason"] for each in error.get("details", ()) if "reason" in each]
        remedies = [f"{_REMEDIES[each]} ({each})" for each in reasons if each in _REMEDIES]
        return remedies[0] if remedies else " ".join([error["message"], *reasons])
    except (KeyError, TypeError, AttributeError):
        return "check SCRAPE_ASSETS_GOOGLE_PLACES_URL and SCRAPE_ASSETS_GOOGLE_PLACES_KEY"


def _without_reviewers(place: _Place) -> _Place:
    """So that their names do not even reach the cache."""
    if not isinstance(place, dict) or not isinstance(place.get("reviews"), list):
        return place
    reviews = (each for each in place["reviews"] if isinstance(each, dict))
    return place | {"reviews": [{key: each.get(key) for key in _REVIEW_FIELDS} for each in reviews]}


def _listing(place: _Place) -> Listing:
    parts = {
        kind: part for part in place.get("addressComponents", ()) for kind in part.get("types", ())
    }

    def part(kind: str, form: str = "longText") -> str | None:
        return parts.get(kind, {}).get(form) or None

    location = place.get("location", {})
    phone = place.get("internationalPhoneNumber") or place.get("nationalPhoneNumber")
    city = part("locality") or part("postal_town") or part("sublocality")
    return Listing(
        source="google",
        source_id=place["id"],
        licence=LICENCE,
        name=place.get("displayName", {}).get("text"),
        address=_street_address(place.get("formattedAddress"), part("route", "shortText"), city),
        city=city,
        state=part("administrative_area_level_1", "shortText"),
        postcode=part("postal_code"),
        country=part("country", "shortText"),
        phones=(phone,) if phone else (),
        websites=(place["websiteUri"],) if place.get("websiteUri") else (),
        category=place.get("primaryType") or next(iter(place.get("types", ())), None),
        rating=place.get("rating"),
        review_count=place.get("userRatingCount"),
        reviews=tuple(filter(None, map(read_review, place.get("reviews") or ()))),
        # The API leaves out a number that is zero.
        latitude=location.get("latitude", 0.0) if location else None,
        longitude=location.get("longitude", 0.0) if location else None,
        closed=place.get("businessStatus") == "CLOSED_PERMANENTLY",
        keep_days=KEEP_DAYS,
        extra={"google_maps_url": place["googleMapsUri"]} if "googleMapsUri" in place else {},
    )


def _street_address(formatted: str | None, street: str | None, city: str | None) -> str | None:
    """What comes before the town, which keeps the country's own order of street and number."""
    lines = (formatted or "").split(", ")
    town_lines = [index for index, line in enumerate(lines) if index and city and city in line]
    before_town = ", ".join(lines[: town_lines[-1]]) if town_lines else ""
    # Some countries write the town first.
    return before_town if street and street in before_town else formatted
