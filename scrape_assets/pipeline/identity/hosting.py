"""Whether a listing links to its page on somebody else's site, and which pages are then its own."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from scrape_assets.core.urls import company_domain, site_of
from scrape_assets.pipeline.identity.listing import Listing, part_below_domain, subdomain_of
from scrape_assets.pipeline.identity.site import Pages, quoted
from scrape_assets.pipeline.identity.trade_words import HOST_WORDS

_ORIGIN = re.compile(r"^https?://[^/?]*")
_COMMON_PAGE = re.compile(
    r"(/[a-z]{2}([-_][a-z]{2})?)?"
    r"(/(index|home|default|start|welcome|about|contact|kontakt|impressum)[^/?]*)?/?",
    re.IGNORECASE,
)


class Hosted(NamedTuple):
    reason: str
    own_pages: list[str]


def branch_page(website: str | None) -> str | None:
    """`website`, if it is a page that could be about one branch or one tenant."""
    return None if website is None or _COMMON_PAGE.fullmatch(_ORIGIN.sub("", website)) else website


def hosted(listing: Listing, main: Pages, listed: Pages) -> Hosted | None:
    """`main` has the home page first, if it was read. `listed` has the page of a deep link."""
    domain = company_domain(listing.website)
    if not listing.name_words:
        return None
    arrived = next((page.final_url for page in (*listed.pages, *main.pages)), listing.website)
    if site_of(arrived) != site_of(listing.website) and company_domain(arrived) != domain:
        return _forwarded(listing, arrived, listed if listed.pages else main)
    if domain is None or not part_below_domain(listing.website):
        return None
    is_tenant = listing.domain_use == "host" and subdomain_of(listing.website)
    if listing.resembles(domain) and not is_tenant:
        return None
    if branch_page(listing.website) and not _has_subdomain_of_its_own(listing):
        return _on_a_page(listing, domain, main, listed)
    if subdomain_of(listing.website) and (why := _told_by_listings(listing, domain)):
        pages = [page.url for page in (*main.pages, *listed.pages)]
        return Hosted(why, pages if main.calls_itself(listing) or main.mentions(listing) else [])
    if _is_among_others(listing, main):
        return Hosted(f"it links to the home page of {quoted(main.own_name or domain)}", [])
    return None


def _has_subdomain_of_its_own(listing: Listing) -> bool:
    return listing.is_named_below(urlsplit(listing.website)._replace(path="/", query="").geturl())


def _forwarded(listing: Listing, arrived: str, pages: Pages) -> Hosted | None:
    is_about_it = not pages.pages or pages.calls_itself(listing) or pages.mentions(listing)
    if not (listing.is_named_below(arrived) and is_about_it) or pages.is_gambling:
        return None
    own = pages.pages if not branch_page(arrived) else pages.pages[:1]
    return Hosted(f"it leads to its page on {company_domain(arrived)}", [page.url for page in own])


def _on_a_page(listing: Listing, domain: str, main: Pages, listed: Pages) -> Hosted | None:
    if main.calls_itself(listing) or main.shows_phone(listing):
        return None
    # A host's home page may list its tenants, but its contact page does not.
    is_everywhere = len(main.pages) > 1 and all(page.mentions(listing) for page in main.each)
    is_host = listing.domain_use == "host" or _presents_others(listing, main)
    if is_everywhere and not is_host:
        return None
    if listing.domain_use == "brand" and (not main.pages or main.text.has(listing.name_words[0])):
        return None
    is_about_it = listed.calls_itself(listing) or (
        listing.is_named_below(listing.website) and listed.mentions(listing)
    )
    own = [page.url for page in listed.pages if is_about_it]
    is_there = listed.mentions(listing) or listed.shows_phone(listing)
    if main.own_name and (is_about_it or (is_there and (is_host or not main.mentions(listing)))):
        return Hosted(f"its page is on the site of {quoted(main.own_name)}", own)
    why = _told_by_listings(listing, domain)
    return Hosted(why, own) if why else None


def _told_by_listings(listing: Listing, domain: str) -> str | None:
    if listing.domain_use == "host":
        return f"unrelated businesses have their pages on {domain}"
    if listing.domain_use is None and listing.is_named_below(listing.website):
        return f"its page is on {domain}, which is not its name"
    return None


def _presents_others(listing: Listing, main: Pages) -> bool:
    return any(main.titles.has(word) and word not in listing.name_words for word in HOST_WORDS)


def _is_among_others(listing: Listing, main: Pages) -> bool:
    """Whether the site is a mall's or a portal's that has the business or its town."""
    if not _presents_others(listing, main):
        return False
    is_its_own = main.calls_itself(listing) or main.shows_phone(listing)
    return not is_its_own and (main.mentions(listing) or main.shows_town(listing))
