"""What a page states about its business in schema.org terms, as JSON-LD or as microdata."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.markup import Tag, flatten, readable
from scrape_assets.pages.records import Business

_MAX_VALUE = 300
_MAX_REVIEWS = 10**9
BUSINESS_TYPE = re.compile(
    r"Organi[sz]ation|Business|Corporation|Store|Shop|Service$(?<!^Service)|Restaurant|Hotel"
    r"|Establishment|Contractor|Agen(?:t|cy)|Dentist|Physician|Clinic|Hospital|Pharmacy|Optician"
    r"|Attorney|Notary|Plumber|Electrician|Locksmith|Painter|Company|Salon|Spa$|Bakery|Brewery"
    r"|Winery|Pub$|Florist|Dealer|Repair|Gym|Club|Care$|School|Hostel|Motel|Resort|Breakfast"
    r"|Campground|NGO"
)
# Under these keys a page describes someone else: an event's venue, a product's maker.
_OTHER_PARTIES = frozenset(
    {"author", "creator", "review", "reviews", "comment", "brand", "manufacturer", "performer"}
    | {"sponsor", "funder", "memberOf", "alumniOf", "itemListElement", "location"}
)
_NUMBER = re.compile(r"[0-9]{1,12}(?:[.,][0-9]{1,12})?")
_ADDRESS_PARTS = ("streetAddress", "addressLocality", "postalCode", "addressCountry")
_RATING_PARTS = ("ratingValue", "bestRating", "reviewCount", "ratingCount")


class Node(NamedTuple):
    """One object in the page's structured data."""

    fields: dict[str, Any]
    is_other_party: bool = False

    def texts(self, key: str) -> list[str]:
        """A property's values, whether it has one or a list."""
        value = self.fields.get(key)
        values = value if isinstance(value, list) else [value]
        return [str(each)[:_MAX_VALUE] for each in values if isinstance(each, str | int | float)]

    def text(self, key: str) -> str | None:
        return next((readable(flatten(each)) for each in self.texts(key)), None) or None

    def child(self, key: str) -> "Node":
        value = self.fields.get(key)
        value = value[0] if isinstance(value, list) and value else value
        return Node(value if isinstance(value, dict) else {})

    def children(self, key: str) -> list["Node"]:
        """A property's objects. A bare text is taken for a name."""
        value = self.fields.get(key)
        values = value if isinstance(value, list) else [value] if value else []
        return [Node(each if isinstance(each, dict) else {"name": each}) for each in values]

    def number(self, key: str) -> float | None:
        found = _NUMBER.match(self.text(key) or "")
        return float(found[0].replace(",", ".")) if found else None


class StructuredData:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.nodes = list(islice(json_ld_nodes(document), MAX_SIGHTINGS))
        self.item_tags = list(islice(document.tags_with("itemprop"), MAX_SIGHTINGS))

    def tags_of(self, name: str) -> list[Tag]:
        """The microdata elements that give the property `name`."""
        return [tag for tag in self.item_tags if tag.attributes.get("itemprop") == name]

    def same_as(self) -> list[str]:
        return [url for node in self._businesses for url in node.texts("sameAs")]

    def business_text(self, key: str) -> str | None:
        return next(filter(None, (node.text(key) for node in self._businesses)), None)

    def business(self) -> Business | None:
        """The page's own business. Of a chain's several branches none is chosen."""
        described = [_details(node) for node in [*self._businesses, self._microdata()]]
        known = [each for each in described if each != Business()]
        if len({each.postcode or each.address for each in known} - {None}) > 1:
            return Business(name=known[0].name) if known[0].name else None
        if not known:
            return None
        best = max(known, key=lambda each: (bool(each.address), each.rating is not None))
        return replace(best, name=best.name or known[0].name)

    @cached_property
    def _businesses(self) -> list[Node]:
        return [
            node
            for node in self.nodes
            if not node.is_other_party and any(map(BUSINESS_TYPE.search, node.texts("@type")))
        ]

    def _microdata(self) -> Node:
        """The first business in the microdata, in the shape that JSON-LD would give it."""
        if not self.item_tags:
            return Node({})
        scopes = list(islice(self._document.tags_with("itemtype"), MAX_SIGHTINGS))
        fields: dict[str, Any] = {}
        kind = ""
        for _, tag in sorted({tag.start: tag for tag in [*scopes, *self.item_tags]}.items()):
            name = tag.attributes.get("itemprop", "")
            if "itemtype" in tag.attributes:
                kind = tag.attributes["itemtype"][-_MAX_VALUE:].rstrip("/").rpartition("/")[2]
                if BUSINESS_TYPE.search(kind) and name not in _OTHER_PARTIES:
                    if fields.get("streetAddress"):
                        break
                    fields, kind = {"@type": kind}, "business"
                elif kind in ("Product", "Event") and fields:
                    break
            elif fields and name in _MICRODATA.get(kind, ()):
                fields.setdefault(name, self._document.value_of(tag))
        return Node({**fields, "address": fields, "aggregateRating": fields})


# An element's end is not tracked, so a business's name may also follow its address.
_MICRODATA = {
    "business": ("name", *_ADDRESS_PARTS),
    "PostalAddress": ("name", *_ADDRESS_PARTS),
    "AggregateRating": _RATING_PARTS,
}


def json_ld_nodes(document: Document) -> Iterator[Node]:
    for script in document.scripts:
        if "ld+json" not in script.attributes:
            continue
        source = script.content.strip().removeprefix("//<![CDATA[").removesuffix("//]]>")
        try:
            pending = [(json.loads(source.strip().rstrip(";"), strict=False), False)]
        except (ValueError, RecursionError):
            continue
        for value, is_other_party in pending:
            if isinstance(value, list):
                pending += [(each, is_other_party) for each in value]
            elif isinstance(value, dict):
                yield Node(value, is_other_party)
                pending += [
                    (each, is_other_party or key in _OTHER_PARTIES)
                    for key, each in value.items()
                    if isinstance(each, dict | list)
                ]


def _details(node: Node) -> Business:
    address, rating = node.child("address"), node.child("aggregateRating")
    stars, best = rating.number("ratingValue"), rating.number("bestRating") or 5
    count = re.sub(r"[., ]", "", rating.text("reviewCount") or rating.text("ratingCount") or "")
    return Business(
        name=node.text("name") or node.text("legalName"),
        address=address.text("streetAddress") or node.text("address"),
        city=address.text("addressLocality"),
        postcode=address.text("postalCode"),
        country=address.text("addressCountry") or address.child("addressCountry").text("name"),
        rating=round(5 * stars / best, 2) if stars and stars <= best else None,
        review_count=int(count) if count.isdecimal() and int(count) < _MAX_REVIEWS else None,
    )
