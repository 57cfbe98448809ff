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
_RECORD_NUMBER = re.compile(r"[0-9]{3}")


class Hosted(NamedTuple):
    reason: str
    own_pages: list[str]


def after_origin(url: str) -> str:
    return _ORIGIN.sub("", url)


def branch_page(website: str | None) -> str | None:
    """`website`, if it is a page that could be about one branch or one tenant."""
    return None if website is None or _COMMON_PAGE.fullmatch(after_origin(website)) else website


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
    if branch_page(listing.website) and not _has_subdomain_of_its_own(listing):
        if _is_its_site(listing, domain, main):
            return None
        return _on_a_page(listing, domain, main, listed)
    is_tenant = listing.domain_use == "host" or not listing.resembles(domain)
    if subdomain_of(listing.website) and is_tenant and (why := _told_by_urls(listing, domain)):
        pages = [page.url for page in (*main.pages, *listed.pages)]
        return Hosted(why, pages if main.calls_itself(listing) or main.mentions(listing) else [])
    is_among_others = _presents_others(listing, main) and not main.shows_phone(listing)
    if is_among_others and (main.mentions(listing) or main.shows_town(listing)):
        return Hosted(f"it links to the home page of {quoted(main.own_name or domain)}", [])
    return None


def _has_subdomain_of_its_own(listing: Listing) -> bool:
    return listing.is_named_below(urlsplit(listing.website)._replace(path="/", query="").geturl())


def _forwarded(listing: Listing, arrived: str, pages: Pages) -> Hosted | None:
    """The listed domain is the business's, and leads to a page elsewhere: the first of `pages`."""
    domain = company_domain(arrived)
    if not part_below_domain(arrived) or pages.is_gambling or listing.resembles(domain):
        return None
    if not (pages.calls_itself(listing) or pages.mentions(listing)):
        return None
    reason = f"it leads to its page on {domain}"
    if not branch_page(arrived):
        is_tenant = listing.is_named_below(arrived)
        return Hosted(reason, [page.url for page in pages.pages]) if is_tenant else None
    root = Pages([page for page in pages.pages[1:] if not after_origin(page.url).strip("/")])
    if root.pages:
        is_hosted = root.own_name and not _is_its_site(listing, domain, root)
    else:
        is_hosted = listing.is_named_below(arrived) and not pages.shows_phone(listing)
    return Hosted(reason, [pages.pages[0].url]) if is_hosted else None


def _is_its_site(listing: Listing, domain: str | None, main: Pages) -> bool:
    """Whether the site as a whole is the business's or its brand's."""
    if _presents_others(listing, main):
        return False
    if main.calls_itself(listing) or listing.spells(domain):
        return True
    if listing.resembles(domain):
        # One word in a domain can be chance, so a home page that names somebody has to agree.
        return not main.own_name or any(map(main.text.has, listing.own_words or listing.name_words))
    if listing.domain_use == "brand":
        return not main.pages or main.text.has(listing.name_words[0])
    # A host's home page may list its tenants, but its contact page does not.
    is_everywhere = len(main.pages) > 1 and all(page.mentions(listing) for page in main.each)
    return is_everywhere and listing.domain_use != "host"


def _on_a_page(listing: Listing, domain: str, main: Pages, listed: Pages) -> Hosted | None:
    start = listing.name_words[:2]
    is_about_it = (
        listed.calls_itself(listing)
        or (bool(listing.telling(start)) and listed.titles.has_name(start))
        or (listing.is_named_below(listing.website) and listed.mentions(listing))
    )
    own = [page.url for page in listed.pages if is_about_it]
    if not is_about_it and main.shows_phone(listing):
        return None
    is_host = listing.domain_use == "host" or _presents_others(listing, main)
    is_there = (
        listed.mentions(listing)
        or listed.shows_phone(listing)
        or _RECORD_NUMBER.search(part_below_domain(listing.website))
    )
    if main.own_name and (is_about_it or (is_there and (is_host or not main.mentions(listing)))):
        return Hosted(f"its page is on the site of {quoted(main.own_name)}", own)
    why = _told_by_urls(listing, domain)
    return Hosted(why, own) if why else None


def _told_by_urls(listing: Listing, domain: str) -> str | None:
    if listing.domain_use == "host":
        return f"unrelated businesses have their pages on {domain}"
    if listing.domain_use is None and listing.is_named_below(listing.website):
        return f"its page is on {domain}, which is not its name"
    return None


def _presents_others(listing: Listing, main: Pages) -> bool:
    """Whether the site is that of a mall or a portal which is not the listed business."""
    return not HOST_WORDS.isdisjoint(main.name_words) and not main.calls_itself(listing)
