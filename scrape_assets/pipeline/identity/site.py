"""What was read of a site, in the form in which listings are compared with it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scrape_assets.pages.gambling import GAMBLING_SIGNS, GAME_WORDS, STAKE_WORDS
from scrape_assets.pages.markup import readable
from scrape_assets.pages.records import Contacts
from scrape_assets.pages.self_description import SelfDescription
from scrape_assets.pipeline.identity.listing import Listing, domain_label, main_words
from scrape_assets.pipeline.identity.names import words
from scrape_assets.pipeline.identity.trade_words import COMMON_WORDS, PAGE_WORDS

# A lapsed domain's new pages repeat the domain, and with it the old name.
_DOMAIN = re.compile(
    r"(?<![\w.@-])[\w.@-]{1,80}\.(?:com|net|org|info|biz|example|[a-z]{2})\b(?![.\w]\w)"
)
_CONTACT = re.compile(
    r"\S{1,64} ?(?:@|[(\[]at[)\]]) ?\S+(?: ?[(\[]dot[)\]] ?\S+)*|\+?\(?\d[\d ()./‐-―-]{6,}\d"
)
_NOT_LATIN = re.compile(r"[^\W\d_\x00-\u024f\u1e00-\u1eff]")
_PART = re.compile(r"\s[-–—|•·⋆]\s|[:,]\s")
_STREET_ENDINGS = ("", "str", "strasse", "straat")
_STREET_REACH = 30
_SHORTEST_PHRASE = 7
_GAMBLING_SHARE = 0.03
_SHORT_NAME = 2
_MAX_QUOTE = 160


class ReadPage(NamedTuple):
    url: str
    """As in `contact_pages`."""
    final_url: str
    found: Contacts
    about: SelfDescription
    text: Callable[[], str]
    """Made on demand, since a title or a phone settles most sites."""
    read_at: float = 0


class _Words:
    """Text as words between spaces, and as their letters alone."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.plain = " | ".join(texts)
        self.spaced = f" {' '.join(main_words(words(_DOMAIN.sub(' ', self.plain))))} "

    @cached_property
    def letters(self) -> str:
        return self.spaced.replace(" ", "")

    def has(self, word: str) -> bool:
        return f" {word} " in self.spaced

    def has_name(self, name_words: list[str]) -> bool:
        """However it is spaced: a heading may split a word, and a listing may join two."""
        joined = "".join(name_words)
        is_long = len(joined) >= _SHORTEST_PHRASE
        return bool(joined) and (
            self.has(" ".join(name_words)) or (is_long and joined.removesuffix("s") in self.letters)
        )


@dataclass(frozen=True)
class Pages:
    """Some of a site's pages. The first is the one whose titles say who runs them."""

    pages: Sequence[ReadPage]

    @cached_property
    def each(self) -> list["Pages"]:
        return [Pages([page]) for page in self.pages]

    @cached_property
    def titles(self) -> _Words:
        return _Words(title for page in self.pages[:1] for title in page.about.titles)

    @cached_property
    def names(self) -> _Words:
        marks = (mark for page in self.pages for mark in page.about.marks)
        return _Words([self.titles.plain, *marks])

    @cached_property
    def text(self) -> _Words:
        return _Words([self.names.plain, *(readable(page.text()) for page in self.pages)])

    @cached_property
    def phones(self) -> set[str]:
        return {phone.number for page in self.pages for phone in page.found.phones}

    @cached_property
    def emails(self) -> set[str]:
        return {email.address for page in self.pages for email in page.found.emails}

    @cached_property
    def own_name(self) -> str | None:
        """The first title that names somebody, which `Welcome` does not."""
        titles = (title for page in self.pages[:1] for title in page.about.titles)
        return next((title for title in titles if naming_words(title)), None)

    @cached_property
    def name_words(self) -> list[str]:
        """The words of the titles' parts that read as names, and not as slogans."""
        parts = (part for part in _PART.split(self.titles.plain) if _is_proper_name(part))
        return [word for part in parts for word in words(part)]

    @cached_property
    def has_domain_as_title(self) -> bool:
        return any("@" not in each for each in _DOMAIN.findall(self.titles.plain))

    @cached_property
    def is_gambling(self) -> bool:
        """What most lapsed domains come to serve. A hotel that is near a casino is not."""
        if any(sign in self.titles.plain.lower() for sign in GAMBLING_SIGNS):
            return True
        if not (self.pages and self.pages[0].about.names_a_game):
            return False
        every = self.each[0].text.spaced.split()
        games, stakes = ([w for w in every if w in kind] for kind in (GAME_WORDS, STAKE_WORDS))
        is_dense = len(games) + len(stakes) >= _GAMBLING_SHARE * len(every)
        return len(set(games)) > 1 and bool(stakes) and is_dense

    @cached_property
    def is_latin(self) -> bool:
        return is_latin(self.text.plain[:3_000])

    def calls_itself(self, listing: Listing) -> bool:
        own = listing.own_words
        return self.names.has_name(listing.name_words) or (
            len("".join(own)) >= _SHORTEST_PHRASE - 2 and all(map(self.names.has, own))
        )

    def mentions(self, listing: Listing) -> bool:
        """Whether the text has the whole name. A short word could be there by chance."""
        is_long = len("".join(listing.name_words)) >= _SHORTEST_PHRASE
        is_telling = is_long and bool(listing.own_words or listing.name_words[1:])
        return is_telling and self.text.has_name(listing.name_words)

    def shows_phone(self, listing: Listing) -> bool:
        return not self.phones.isdisjoint(listing.phones or ())

    def shows_street(self, listing: Listing) -> bool:
        if not listing.street:
            return False
        (name, numbers), text = listing.street, self.text.spaced
        spellings = (f" {name}{ending} " for ending in _STREET_ENDINGS)
        places = (at.start() for each in spellings for at in re.finditer(re.escape(each), text))
        reach = _STREET_REACH + len(name)
        near = (text[max(at - _STREET_REACH, 0) : at + reach].split() for at in places)
        return any(number in each for each in near for number in numbers)

    def shows_town(self, listing: Listing) -> bool:
        places = (main_words(words(listing.city)), words(listing.postcode))
        return any(place and self.text.has(" ".join(place)) for place in places)

    def uses(self, domain: str) -> bool:
        """Whether the pages treat a domain as theirs: by an address at it, or by their name."""
        return (
            domain in self.text.plain.lower()
            or domain_label(domain) in self.text.letters
            or any(email.endswith(f"@{domain}") for email in self.emails)
            or any(
                Listing("", "", part).resembles(domain) for part in _PART.split(self.titles.plain)
            )
        )


def naming_words(title: str) -> list[str]:
    found = main_words(words(_DOMAIN.sub(" ", title)))
    return [w for w in found if w.isalpha() and w not in PAGE_WORDS and w not in COMMON_WORDS]


def _is_proper_name(text: str) -> bool:
    named = naming_words(text)
    small = {word for each in text.split() if each[0].islower() for word in words(each)}
    return bool(named) and (len(words(text)) <= _SHORT_NAME or small.isdisjoint(named))


def is_latin(text: str) -> bool:
    return 3 * len(_NOT_LATIN.findall(text)) <= sum(map(str.isalpha, text))


def quoted(text: str) -> str:
    """A page's words as evidence, which holds no contact."""
    return f'"{_CONTACT.sub("…", text)[:_MAX_QUOTE]}"'
