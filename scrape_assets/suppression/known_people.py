"""Finds the stored people whom a request to look up or to forget is about."""

from collections.abc import Sequence

import polars as pl

from scrape_assets.core.errors import InputError
from scrape_assets.core.normalise.text import map_distinct
from scrape_assets.core.status import ContactKind
from scrape_assets.pages.people.names import name_key
from scrape_assets.suppression.contacts import Contact, blocklist_of
from scrape_assets.suppression.frames import holding
from scrape_assets.suppression.people import person_markers
from scrape_assets.warehouse.database import Session, Warehouse

# A lead's listings count too, since any of them may name the person next week.
_PEOPLE = """
    WITH named AS (
        SELECT campaign, listing_id, name, email FROM listing_people
        UNION SELECT campaign, listing_id, name, email FROM site_people
    )
    SELECT named.name, named.email, coalesce(own.site, own.listing_id) AS business,
        list_distinct([own.site, own.listing_id, lead_id, other.site, other.listing_id]) AS places
    FROM named JOIN raw_listings AS own USING (campaign, listing_id)
    LEFT JOIN lead_listings AS known USING (campaign, listing_id)
    LEFT JOIN (FROM lead_listings JOIN raw_listings USING (campaign, listing_id)) AS other
        USING (campaign, lead_id)
"""


def named_person(source: Warehouse | Session, text: str) -> list[Contact]:
    """The person called "NAME" or "NAME at SITE", and their addresses. Empty if nobody is."""
    people = _called(source.query(_PEOPLE), text)
    businesses = people["business"].unique().sort().to_list()
    if len(businesses) > 1:
        choices = ", ".join(f'"{text} at {each}"' for each in businesses[:10])
        raise InputError(f"several businesses have a {text}: name one of {choices}")
    if not businesses:
        return []
    person = Contact(ContactKind.PERSON, f"{people['name'][0]} at {businesses[0]}")
    addresses = people["email"].drop_nulls().unique().sort()
    return [person, *(Contact(ContactKind.EMAIL, each) for each in addresses)]


def markers_of_people(
    source: Warehouse | Session, contacts: Sequence[Contact]
) -> dict[Contact, list[str]]:
    """For each contact that is a person's, the markers that stand for that person."""
    everybody = source.query(_PEOPLE)
    held = everybody.filter(holding(everybody["email"], blocklist_of(contacts)))
    found = {}
    for contact in contacts:
        if contact.kind is ContactKind.PERSON:
            people = _called(everybody, contact.value)
        else:
            people = (
                held.filter(holding(held["email"], blocklist_of([contact])))
                if held.height
                else held
            )
        markers = (
            person_markers(name, [*places, *filter(None, [email])])
            for name, email, places in people["name", "email", "places"].iter_rows()
        )
        if distinct := sorted({each for some in markers for each in some}):
            found[contact] = distinct
    return found


def _called(people: pl.DataFrame, text: str) -> pl.DataFrame:
    name, _, business = text.partition(" at ")
    people = people.filter(business=business.strip()) if business else people
    return people.filter(map_distinct(people["name"], name_key) == name_key(name))
