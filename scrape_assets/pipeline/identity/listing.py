"""A listing as it is compared with a site: its name, its place and its contacts."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal
from urllib.parse import unquote, urlsplit

from scrape_assets.core.shared_hosts import SITE_BUILDERS
from scrape_assets.core.urls import company_domain, listed_host, unicode_host
from scrape_assets.pipeline.identity.names import label_of, squashed, words
from scrape_assets.pipeline.identity.trade_words import COMMON_WORDS, HOST_WORDS
from scrape_assets.pipeline.matching.vocabulary import LEGAL_FORMS, LINKING_WORDS, STREET_TYPES

DomainUse = Literal["host", "brand"]
"""What a campaign's listings show of a domain: unrelated ones share it, or one brand's do."""

_ADDITION = re.compile(r"\([^()]*\)|\s[-–—|@]\s.*")
_URL = re.compile(r"(?:https?://|www\.)\S+")
_STREET_ENDING = re.compile(r"(?<=\w{3})str(?:asse|aat)?$")
_STREET_WORDS = """
    street road avenue lane drive boulevard strasse avenida suite unit floor north south east west
"""
_NOT_A_STREET = STREET_TYPES.union(LINKING_WORDS, _STREET_WORDS.split())
_SHORTEST_WORD = 3
_SHORTEST_INSIDE = 5


@dataclass(frozen=True)
class Listing:
    listing_id: str
    website: str
    name: str | None = None
    address: str | None = None
    city: str | None = None
    postcode: str | None = None
    category: str | None = None
    phones: list[str] | None = None
    emails: list[str] | None = None
    domain_use: DomainUse | None = None

    @cached_property
    def name_words(self) -> list[str]:
        """Without legal forms, linking words, and a branch or a town that follows the name.

        A name that is only a URL has none.
        """
        name = _URL.sub(" ", self.name or "")
        every = words(_ADDITION.sub(" ", name)) or words(name)
        main, town = main_words(every) or every, words(self.city)
        return (
            main[: -len(town)]
            if 0 < len(town) < len(main) - 1 and main[-len(town) :] == town
            else main
        )

    @cached_property
    def own_words(self) -> list[str]:
        """Those of them that tell it from others of its trade and town."""
        return self.telling(self.name_words)

    def telling(self, name_words: list[str]) -> list[str]:
        common = {*words(self.city), *words(self.category)}
        return [
            word
            for word in name_words
            if word not in COMMON_WORDS and word not in common and len(word) >= _SHORTEST_WORD
        ]

    @cached_property
    def street(self) -> tuple[str, list[str]] | None:
        """The main word of its street's name, and the numbers that go with it."""
        town = {*words(self.city), *words(self.postcode)}
        parts = [w for w in words(" ".join((self.address or "").split(",")[:2])) if w not in town]
        names = [
            w for w in parts if w.isalpha() and len(w) >= _SHORTEST_WORD and w not in _NOT_A_STREET
        ]
        numbers = [word for word in parts if word.isdigit()]
        return (
            (_STREET_ENDING.sub("", max(names[:2], key=len)), numbers)
            if names and numbers
            else None
        )

    def spells(self, domain: str | None) -> bool:
        """Whether the domain is its name, or the name's start, with little else."""
        label, name = domain_label(domain), "".join(self.name_words)
        if not (label and name):
            return False
        if label in (name, squashed(self.name)):
            return True
        rest = label
        for word in sorted({*self.name_words, *words(self.city)}, key=len, reverse=True):
            rest = rest.replace(word, "", 1)
        return self.resembles(domain) and (len(rest) <= _SHORTEST_WORD or rest in COMMON_WORDS)

    def resembles(self, domain: str | None) -> bool:
        """Whether the domain holds a word of its own, or its initials, and so is likely its."""
        label, name = domain_label(domain), "".join(self.name_words)
        if not (label and name):
            return False
        if name in label and (name == label or len(name) >= _SHORTEST_INSIDE):
            return True
        if label == squashed(self.city):
            return False
        if any(word in label for word in HOST_WORDS):
            return squashed(self.name).startswith(label)
        initials = "".join(word[0] for word in self.name_words)
        return (
            (
                len(label) >= _SHORTEST_INSIDE
                and label in squashed(self.name)
                and label not in COMMON_WORDS
            )
            or (len(initials) >= _SHORTEST_WORD and label.startswith(initials))
            or label in (*self.name_words, *accumulate(words(self.name)))
            or any(
                label.startswith(word) or (len(word) >= _SHORTEST_INSIDE and word in label)
                for word in self.own_words
            )
        )

    def is_named_below(self, url: str) -> bool:
        """Whether the URL's subdomain or path, and not its domain, is what names the business."""
        below = squashed(part_below_domain(url))
        start = "".join(self.name_words[:2])
        is_named = len(start) >= _SHORTEST_INSIDE and start in below
        is_named = is_named or (len(self.own_words) > 1 and all(w in below for w in self.own_words))
        return is_named and not self.resembles(company_domain(url))


def parse_listings(array: str) -> list[Listing]:
    return [Listing(**fields) for fields in json.loads(array)]


def main_words(every: list[str]) -> list[str]:
    return [word for word in every if word not in LEGAL_FORMS and word not in LINKING_WORDS]


def domain_label(domain: str | None) -> str:
    return label_of(unicode_host(domain)) if domain else ""


def subdomain_of(url: str) -> str:
    """What stands before the domain, other than `www`. Empty on a known site builder."""
    domain, host = company_domain(url), urlsplit(url).hostname or ""
    return host.removesuffix(domain).removeprefix("www").strip(".") if domain else ""


def part_below_domain(url: str) -> str:
    parts = urlsplit(url)
    if not company_domain(url) or listed_host(parts.hostname or "", SITE_BUILDERS):
        return ""
    return f"{subdomain_of(url)} {unquote(parts.path)} {unquote(parts.query)}"
