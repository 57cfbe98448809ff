"""Which branch of a chain each of its site's addresses belongs to.

Addresses are matched to branches by looking up keys (a town, a street, a word of the name, a
page), not by comparing every pair, so the time is linear.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from scrape_assets.core.geonames import scan_towns
from scrape_assets.pipeline.identity.hosting import after_origin, branch_page
from scrape_assets.pipeline.identity.names import Brand, squashed, words
from scrape_assets.pipeline.validation.mailboxes import ROLE_WORDS

_MOST_PER_KEY = 5
_LONGEST_PHRASE = 4
_SHORTEST_KEY = 3
NUMBERED_BRANCH = re.compile(r"(store|shop|branch|filiale|location|unit|club|tienda)[._-]?\d+@")
_STREET_WORDS = frozenset(
    words("""
    st street rd road ave avenue ln lane sq square blvd boulevard dr drive way pl place str
    strasse rue via calle suite ste unit floor the n s e w
    """)
)


@dataclass(frozen=True, slots=True)
class Branch:
    row: int
    name: str | None
    address: str | None
    city: str | None
    postcode: str | None
    country: str | None
    website: str | None


@dataclass(frozen=True, slots=True)
class SiteEmail:
    email: str
    snippet: str | None
    page_urls: list[str] | None
    on_home_page: bool | None
    """None, like the two before it, for an address that only a listing gives."""


@dataclass(frozen=True, slots=True)
class Placement:
    own: list[tuple[int, str]]
    """Each branch's row with an address of its own."""
    local: set[str]
    """The addresses that serve one branch, listed or not, and so no other."""
    named_after_place: set[str]


def place_addresses(
    branches: Sequence[Branch], addresses: Sequence[SiteEmail], domains: tuple[str, ...]
) -> Placement:
    site = _Site(branches, Brand.of(None, domains))
    specific = [each for each in addresses if site.own_words(each.email)]
    if not specific:
        return Placement([], set(), set())
    keys = {each.email: key for each in specific if (key := site.key_in_address(each.email))}
    local = site.unlisted_branches(specific, keys)
    named_after_place = local | {email for email, key in keys.items() if key in site.places}
    # A site's only address serves every branch, whichever it stands beside.
    if len(addresses) > 1:
        unplaced = [each for each in specific if each.email not in keys]
        keys.update(site.keys_in_context(unplaced, local, specific))
    local.update(keys)
    if site.is_chain and len(local) > 1:
        # Where addresses go by branch, one that cannot be placed is most likely a branch's too.
        local.update(each.email for each in specific if each.page_urls and not each.on_home_page)

    by_key = defaultdict(list)
    for email, key in keys.items():
        by_key[key].append(email)
    own = [
        (row, email)
        for key, emails in by_key.items()
        for email in site.unambiguous(key, emails)[:_MOST_PER_KEY]
        for row in site.rows[key]
    ]
    return Placement(own, local, named_after_place)


class _Site:
    def __init__(self, branches: Sequence[Branch], brand: Brand) -> None:
        self.brand = brand
        self.countries = {branch.country for branch in branches}
        marks = [_location_keys(branch) for branch in branches]
        self.is_chain = any(len(set(kind) - {""}) > 1 for kind in zip(*marks, strict=True))
        self.cities = {city for city, *_ in marks}
        self.places = {mark for each in marks for mark in each}
        names = [dict.fromkeys(words(branch.name)) for branch in branches]
        uses = Counter(word for name in names for word in name)
        self.name_words = {word for word, count in uses.items() if count == len(branches)}

        self.rows: dict[str, list[int]] = defaultdict(list)
        for branch, own_marks, name in zip(branches, marks, names, strict=True):
            # A word that every listing's name has identifies a branch only if its page has it too.
            in_path = set(_path_words(branch_page(branch.website)))
            key_words = [word for word in name if word not in self.name_words or word in in_path]
            for key in {*own_marks, *key_words}:
                if self._is_distinctive(key):
                    self.rows[key].append(branch.row)
        if not self.is_chain:
            everyone = [branch.row for branch in branches]
            self.rows.update((key, everyone) for key in list(self.rows))

    def _is_distinctive(self, key: str) -> bool:
        return (
            len(key) >= _SHORTEST_KEY
            and key not in ROLE_WORDS
            and not any(key in spelling for spelling in self.brand.spellings)
        )

    def own_words(self, email: str) -> list[str]:
        """What is left of an address without its role and the chain's name."""
        local, _, domain = email.partition("@")
        host = domain.rpartition(".")[0]
        text = f"{local} {host}" if self.brand.is_in(squashed(host)) else local
        found = words(text)
        for spelling in self.brand.spellings:
            found = _without(spelling, found)
        if "".join(found) in ROLE_WORDS:
            return []
        return [word for word in found if word not in ROLE_WORDS and word not in ("co", "com")]

    def key_in_address(self, email: str) -> str | None:
        found = self.own_words(email)
        return self._rarest([*_phrases(found), *self._unglued(found)])

    def _unglued(self, found: list[str]) -> Iterator[str]:
        """`infoleeds` and `leedscoffee` give `leeds`; `bathrooms` does not give `bath`."""
        for word in found:
            for cut in range(2, len(word) - 1):
                for part, rest in ((word[:cut], word[cut:]), (word[cut:], word[:cut])):
                    if rest in ROLE_WORDS or rest in self.name_words or rest in _STREET_WORDS:
                        yield part

    def keys_in_context(
        self, unplaced: Sequence[SiteEmail], unlisted: set[str], everyone: Sequence[SiteEmail]
    ) -> Iterator[tuple[str, str]]:
        on_page = Counter(page for each in everyone for page in each.page_urls or ())
        for address in unplaced:
            is_numbered = NUMBERED_BRANCH.match(address.email)
            if address.email in unlisted and not is_numbered:
                # It names another town, so only having a branch's page to itself can place it.
                key = self._key_in_pages(address)
                key = key if key and on_page[key] == 1 else None
            else:
                key = self._key_in_snippet(address) if self.is_chain or is_numbered else None
                key = key or self._key_in_pages(address)
            if key:
                yield address.email, key

    def _key_in_pages(self, address: SiteEmail) -> str | None:
        if address.on_home_page:
            return None
        pages = address.page_urls or []
        listed = [page for page in pages if page in self.rows]
        if len(listed) == 1:
            return listed[0]
        return self._rarest(_phrases(_path_words(pages[0]))) if len(pages) == 1 else None

    def _key_in_snippet(self, address: SiteEmail) -> str | None:
        before, found, after = (address.snippet or "").lower().partition(address.email)
        # In a list of branches, the words before the previous address are about that one, and
        # those after this address about the next.
        entry = before.rpartition("@")[2].partition(" ")[2] if "@" in before else before
        return self._rarest(_phrases(words(entry if entry.strip() or not found else after)))

    def _rarest(self, phrases: Iterable[str]) -> str | None:
        known = [phrase for phrase in phrases if phrase in self.rows]
        return min(known, key=lambda key: (len(self.rows[key]), -len(key)), default=None)

    def unlisted_branches(self, addresses: Sequence[SiteEmail], keys: dict[str, str]) -> set[str]:
        """Addresses that are numbered like branches, or named after towns that no listing has."""
        emails = [each.email for each in addresses]
        least = 1 if self.is_chain else 2
        if len(emails) < least:
            return set()
        numbered = {email for email in emails if NUMBERED_BRANCH.match(email)}
        named = {email for email in emails if email not in keys and self._names_a_town(email)}
        # Austin and Madison are people too, so towns count only where they are the rule.
        if len(named) + len(keys) < max(least, len(emails) / 2):
            named = set()
        return named | (numbered if len(numbered) >= least else set())

    def _names_a_town(self, email: str) -> bool:
        countries = towns().get("".join(self.own_words(email)), ())
        return any(country in self.countries or None in self.countries for country in countries)

    def unambiguous(self, key: str, emails: list[str]) -> list[str]:
        """`london.soho` and `london.camden` both name the city, so it identifies neither."""
        if key not in self.cities or len(emails) == 1 or not self.is_chain:
            return emails
        return [
            email
            for email in emails
            if key not in (found := self.own_words(email)) or found == [key]
        ]


def _location_keys(branch: Branch) -> tuple[str, str, str, str]:
    """What sets a branch apart: its city, postcode, street and page."""
    street = words((branch.address or "").partition(",")[0])
    return (
        squashed(branch.city),
        squashed(branch.postcode),
        "".join(word for word in street if word not in _STREET_WORDS and not word.isdigit()),
        branch_page(branch.website) or "",
    )


def _without(name: str, found: list[str]) -> list[str]:
    """`found` less `name`, which may be glued to a word or spread over several."""
    start = "".join(found).find(name)
    if start < 0 or (len(name) < _SHORTEST_KEY and name not in found):
        return found
    kept = []
    for word in found:
        kept += [word[: max(start, 0)], word[max(start + len(name), 0) :]]
        start -= len(word)
    return [word for word in kept if word]


def _path_words(url: str | None) -> list[str]:
    return words(unquote(after_origin(url))) if url else []


def _phrases(found: list[str]) -> Iterator[str]:
    for start in range(len(found)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(found)) + 1):
            yield "".join(found[start:end])


@cache
def towns() -> dict[str, set[str]]:
    """The countries that have a town of each name."""
    larger = scan_towns().filter("is_larger").select("name", "country").collect()
    countries = defaultdict(set)
    for name, country in larger.iter_rows():
        countries[squashed(name)].add(country)
    return dict(countries)
