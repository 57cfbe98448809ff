"""Harvested items, and the conversion of a directory's items to listings."""

import json
import re
from dataclasses import dataclass
from datetime import datetime

from scrape_assets.core.listing import Listing
from scrape_assets.pipeline.recipes.model import ID_FIELD, Recipe
from scrape_assets.pipeline.recipes.reading import Values, identity_of
from scrape_assets.pipeline.recipes.site import RecipeSite

_SCALARS = (
    *("name", "address", "city", "state", "postcode", "country", "category"),
    *("rating", "review_count", "latitude", "longitude"),
)
_CONTACTS = ("phone", "email", "website")
_SCHEME = re.compile(r"(?i)^(?:mailto|tel):([^?]*).*")


@dataclass(frozen=True, slots=True)
class Item:
    item_id: str
    url: str
    values: Values
    fetched_at: datetime

    @property
    def completeness(self) -> float:
        return sum(value is not None for value in self.values.values()) / len(self.values)


def item_id_of(values: Values, key: str, recipe: Recipe) -> str:
    if values.get(ID_FIELD) is not None:
        return str(values[ID_FIELD])
    return key if recipe.items_per_page == "one" else identity_of(values, recipe)


def as_listing(item: Item, recipe: Recipe, site: RecipeSite) -> Listing:
    """Fields with other names than a listing's are carried along, as a file's columns are."""
    given = {name: value for name, value in item.values.items() if value is not None}
    every = {name: value if isinstance(value, list) else [value] for name, value in given.items()}
    phones, emails, websites = (
        [_SCHEME.sub(r"\1", str(each)) for each in every.get(name, ())] for name in _CONTACTS
    )
    extra = {
        name: "; ".join(each if isinstance(each, str) else json.dumps(each) for each in values)
        for name, values in every.items()
        if name not in (*_SCALARS, *_CONTACTS, ID_FIELD, "closed")
    }
    return Listing(
        source=site.host,
        source_id=item.item_id,
        licence=recipe.licence,
        **{name: every[name][0] for name in _SCALARS if name in every},
        phones=tuple(phones),
        emails=tuple(emails),
        # A member's page in the directory is not its website.
        websites=tuple(url for url in websites if not site.holds(site.moved(url))),
        closed=given.get("closed") is True,
        extra={**extra, "listing_url": item.url},
    )
