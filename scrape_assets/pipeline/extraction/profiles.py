"""The rows that say who is behind a site: its facts, and each listing's people."""

from collections.abc import Iterator, Sequence

from scrape_assets.core.status import NOT_ITS_SITE
from scrape_assets.core.urls import site_of
from scrape_assets.pages.people.roster import NamingPage, roster
from scrape_assets.pipeline.identity.judgement import Judgement
from scrape_assets.pipeline.identity.listing import Listing, main_words
from scrape_assets.pipeline.identity.names import words
from scrape_assets.pipeline.identity.people import members
from scrape_assets.pipeline.identity.site import ReadPage

# On a site with more listings, its staff may work at any of them.
_MOST_LISTINGS_WITH_STAFF = 3
_MOST_SHARED_LEADERS = 2
_MOST_LISTINGS_WITH_PEOPLE = 200
Row = dict[str, object]


def fact_columns(pages: Sequence[ReadPage], home: str, listings: Sequence[Listing]) -> Row:
    """As in `site_details`."""
    own = _on_one_site(pages)
    profiles = [page.about.profile for page in own]
    front = next((page.about.profile for page in own if page.url == home), profiles[0])
    # An imprint outranks a footer.
    formal = sorted(profiles, key=lambda each: each.topic != "imprint")
    offers = (each.booking for each in profiles if each.booking)
    booking = min(offers, key=lambda each: each.doubt, default=None)
    stated = [name for each in formal for name in each.legal_names]
    named = {word for each in listings[:1] for word in each.own_words or each.name_words}
    alike = (name for name in stated if not named.isdisjoint(main_words(words(name))))
    first = formal[0].legal_names[:1] if formal[0].topic == "imprint" else ()
    return {
        "description": front.description,
        "language": front.language,
        "legal_name": next(alike, next(iter(first), None)),
        "vat_id": next((each.vat_id for each in formal if each.vat_id), None),
        "platform": front.platform,
        "technologies": sorted({name for each in profiles for name in each.technologies}) or None,
        "booking_url": booking.url if booking else None,
    }


def people_rows(
    pages: Sequence[ReadPage], judged: Sequence[tuple[Listing, Judgement]]
) -> Iterator[Row]:
    """As in `site_people`."""
    listings = [
        listing for listing, judgement in judged if judgement.site_match not in NOT_ITS_SITE
    ]
    if len(listings) > _MOST_LISTINGS_WITH_PEOPLE:
        return
    deep_links = {listing.website for listing in listings} - {page.url for page in pages[:1]}
    by_url = {page.url: page for page in _on_one_site(pages)}
    main = [page for url, page in by_url.items() if url not in deep_links]
    for listing in listings:
        # Another branch's page names that branch's people.
        own = [by_url[listing.website]] if listing.website in deep_links & by_url.keys() else []
        naming = [NamingPage(p.final_url, p.found, p.about.profile, p.read_at) for p in own + main]
        found = members(listing, roster(naming), naming)
        if len(listings) > _MOST_LISTINGS_WITH_STAFF:
            found = [each for each in found if each.is_leader][:_MOST_SHARED_LEADERS]
        for rank, member in enumerate(found, 1):
            person = member.person
            mention, page = person.best
            titles = (each.mention.title for each in (person.best, *person.sightings))
            yield {
                "listing_id": listing.listing_id,
                "name": mention.name,
                "first_name": mention.first_name,
                "last_name": mention.last_name,
                "title": next(filter(None, titles), None),
                "is_leader": member.is_leader,
                "email": person.email.address if person.email else None,
                "phone": person.phone,
                "rank": rank,
                "source_url": page.url,
                "snippet": mention.snippet or None,
                "fetched_at": round(page.read_at * 1e6),
            }


def _on_one_site(pages: Sequence[ReadPage]) -> list[ReadPage]:
    """A link may have led to another firm's site, whose facts and people are its own."""
    sites = [site_of(page.final_url) for page in pages]
    return [page for page, site in zip(pages, sites, strict=True) if site == sites[0]]
