"""Judges whether a site is a listing's, and says on what evidence."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from scrape_assets.core.status import SiteMatch
from scrape_assets.core.urls import company_domain, site_of
from scrape_assets.pages.gambling import GAME_WORDS
from scrape_assets.pipeline.identity.closure import closing_notice
from scrape_assets.pipeline.identity.hosting import hosted
from scrape_assets.pipeline.identity.listing import Listing, domain_label, main_words
from scrape_assets.pipeline.identity.names import words
from scrape_assets.pipeline.identity.site import Pages, ReadPage, is_latin, naming_words, quoted

# A page with fewer letters has had no occasion to name its business.
_THIN_LETTERS = 500
_SHORTEST_MISSPELT = 6
# The Americas, western Europe, Australia and New Zealand.
_LATIN_SCRIPT_CODE = re.compile(r"\+(?:1|3[1-469]|4|5|6[14])")
_PERSONAL_TITLES = frozenset({"dr", "dra", "md", "dds", "dmd", "esq"})


class Judgement(NamedTuple):
    site_match: SiteMatch
    site_match_reason: str
    own_pages: list[str] | None = None
    closed_reason: str | None = None

    def row(self, listing: Listing) -> dict[str, object]:
        """As in `site_matches`, without the site."""
        return {"listing_id": listing.listing_id, **self._asdict()}


def judge_listings(
    listings: Sequence[Listing], pages: Sequence[ReadPage], home: str
) -> Iterator[tuple[Listing, Judgement]]:
    """Judge those of one site's listings of which anything can be said. `home` is a page's URL."""
    deep_links = {listing.website for listing in listings} - {home}
    by_url = {page.url: page for page in pages}
    main = Pages([page for page in pages if page.url not in deep_links] if home in by_url else [])
    is_one_place = len({(each.address, each.city) for each in listings}) == 1
    for listing in listings:
        page = by_url.get(listing.website) if listing.website != home else None
        listed = Pages([page] if page else [])
        notices = []
        # The crawl stores no such home page, but it may have before its rules knew this one.
        if main.pages and (parked := main.pages[0].about.parked):
            judgement = Judgement(SiteMatch.UNRELATED, f"its stored home page is {parked}")
        elif found := hosted(listing, main, listed):
            judgement = Judgement(SiteMatch.HOSTED, *found)
            notices = [(by_url[url], True) for url in found.own_pages[:1]]
        elif main.pages or listed.pages:
            judgement = _judge(listing, [each for each in (main, listed) if each.pages])
            notices = [(each, True) for each in listed.pages]
            notices += [(each, is_one_place) for each in main.pages[:1]]
        else:
            continue
        if judgement.site_match is not SiteMatch.UNRELATED:
            said = (closing_notice(listing, each, is_its_alone=alone) for each, alone in notices)
            judgement = judgement._replace(closed_reason=next(filter(None, said), None))
        yield listing, judgement


def _judge(listing: Listing, parts: list[Pages]) -> Judgement:
    site, arrived = parts[0], parts[-1].pages[0].final_url
    listed, domain = company_domain(listing.website), company_domain(arrived)
    has_moved = site_of(arrived) != site_of(listing.website) and (
        listed is not None and domain_label(listed) != domain_label(domain)
    )
    if any(part.shows_phone(listing) for part in parts):
        return Judgement(SiteMatch.CONFIRMED, "the site shows the listing's phone")
    if not listing.name_words:
        if any(part.shows_street(listing) for part in parts):
            return Judgement(SiteMatch.CONFIRMED, "the site shows the listing's street address")
        return Judgement(SiteMatch.UNCONFIRMED, "the listing has no name to compare")
    way = f"it leads to {domain or site_of(arrived)}, which" if has_moved else "the site"
    if site.is_gambling and not _may_gamble(listing, parts):
        return Judgement(SiteMatch.UNRELATED, f"{way} is about gambling or the like")
    if proof := _proof(listing, parts, domain, has_moved=has_moved):
        return Judgement(SiteMatch.CONFIRMED, f"{way} {proof}")
    doubt = _doubt_after_move if has_moved else _doubt
    if reason := _likeness(listing, parts) or doubt(listing, parts, domain):
        return Judgement(SiteMatch.UNCONFIRMED, f"{way} {reason}")
    called = f"calls itself {quoted(site.own_name)} and " if site.own_name else ""
    return Judgement(SiteMatch.UNRELATED, f"{way} {called}shows nothing of the listing")


def _may_gamble(listing: Listing, parts: list[Pages]) -> bool:
    trade = {*listing.name_words, *words(listing.category)}
    is_its_trade = not trade.isdisjoint(GAME_WORDS | {"bet", "bingo", "gaming", "resort"})
    return is_its_trade or any(part.shows_street(listing) for part in parts)


def _proof(
    listing: Listing, parts: list[Pages], domain: str | None, *, has_moved: bool
) -> str | None:
    if any(part.calls_itself(listing) for part in parts):
        return "calls itself by the listing's name"
    if any(part.shows_street(listing) for part in parts):
        return "shows the listing's street address"
    if any(part.mentions(listing) for part in parts):
        return "has the listing's name in its text"
    # The listed domain spells the name whoever holds it now.
    return "spells the listing's name" if has_moved and listing.spells(domain) else None


def _likeness(listing: Listing, parts: list[Pages]) -> str | None:
    """Evidence that falls short of proof, but forbids disowning the site."""
    telling = listing.telling(main_words(words(listing.name)))
    if any(part.names.has(word) for part in parts for word in telling):
        return "has part of the listing's name in its own"
    pairs = product((w for w in telling if len(w) >= _SHORTEST_MISSPELT), parts[0].name_words)
    if any(OSA.distance(word, other) == 1 for word, other in pairs):
        return "has a name within one letter of the listing's"
    domain = company_domain(listing.website)
    at_listed = [email for email in listing.emails or () if email.endswith(f"@{domain}")]
    if any(email in part.emails for part in parts for email in at_listed):
        return "shows the listing's email"
    return None


def _doubt_after_move(listing: Listing, parts: list[Pages], domain: str | None) -> str | None:
    site, listed = parts[0], company_domain(listing.website) or ""
    if listing.resembles(domain):
        return "has part of the listing's name in its domain"
    if any(email.endswith(f"@{listed}") for email in site.emails):
        return "gives an address at the listed domain"
    if site.names.has_name([domain_label(listed)]):
        return "calls itself by the listed domain's name"
    if len(site.text.letters) < _THIN_LETTERS and not site.own_name:
        return "says too little to tell"
    return None


def _doubt(listing: Listing, parts: list[Pages], domain: str | None) -> str | None:
    """The listed site is disowned only if it names somebody else, and more speaks against it."""
    site = parts[0]
    is_used = domain is None or any(part.uses(domain) for part in parts)
    is_thin = len(site.text.letters) < _THIN_LETTERS
    if not (is_latin(listing.name or "") and site.is_latin):
        is_foreign = any(map(_LATIN_SCRIPT_CODE.match, listing.phones or ())) and not site.is_latin
        is_taken = is_foreign and listing.spells(domain) and not (is_used or is_thin)
        return None if is_taken else "is in a script in which names cannot be compared"
    if domain and domain in site.titles.plain.lower():
        return "calls itself by its domain"
    if not (site.name_words or site.has_domain_as_title):
        return "names nobody"
    if not _PERSONAL_TITLES.isdisjoint(words(listing.name)):
        return "may be the practice of the listed person"
    if listing.own_words and all(any(p.text.has(w) for p in parts) for w in listing.own_words):
        return "has the words of the listing's name, but not the name"
    if any(part.shows_town(listing) for part in parts):
        return "names the listing's town, but not the business"
    trade = {*listing.name_words, *words(listing.category)}
    is_other_trade = len(trade) > 1 and not any(p.text.has(w) for p in parts for w in trade)
    if is_thin:
        has_full_name = len(naming_words(" ".join(dict.fromkeys(site.name_words)))) > 1
        is_taken = listing.spells(domain) and is_other_trade and has_full_name and not is_used
        return None if is_taken else "says too little to tell"
    is_elsewhere = bool(listing.phones and listing.city and site.phones)
    if not is_used or (is_other_trade and (listing.spells(domain) or is_elsewhere)):
        return "is shared by a brand's listings" if listing.domain_use == "brand" else None
    return "neither names the business nor speaks against it"
