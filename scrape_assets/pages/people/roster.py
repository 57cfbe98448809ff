"""Makes one person of each name's mentions on a site's pages, with the contacts that are theirs."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from anyascii import anyascii

from scrape_assets.pages.emails.syntax import ROLES
from scrape_assets.pages.people.names import name_key
from scrape_assets.pages.profile import Profile
from scrape_assets.pages.records import Contacts, Email, Mention

_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_SHORTEST_PART = 3


class NamingPage(NamedTuple):
    url: str
    found: Contacts
    profile: Profile
    read_at: float = 0


class Sighting(NamedTuple):
    mention: Mention
    page: NamingPage


@dataclass
class Person:
    key: str
    sightings: list[Sighting] = field(default_factory=list)
    email: Email | None = None
    phone: str | None = None

    @cached_property
    def best(self) -> Sighting:
        """The mention that says the most."""

        def worth(each: Sighting) -> tuple[object, ...]:
            mention = each.mention
            return mention.standing, bool(mention.title), mention.form != "prose"

        return max(self.sightings, key=worth)

    def is_on(self, *topics: str) -> bool:
        return any(each.page.profile.topic in topics for each in self.sightings)


def roster(pages: Sequence[NamingPage]) -> list[Person]:
    """Everybody whom the pages name, in order of appearance."""
    people: dict[str, Person] = {}
    for page in pages:
        for mention in page.profile.people:
            key = name_key(mention.name)
            people.setdefault(key, Person(key)).sightings.append(Sighting(mention, page))
    everybody = list(people.values())
    if everybody:
        _give_emails(everybody, pages)
        _give_phones(everybody, pages)
    return everybody


def _give_emails(people: list[Person], pages: Sequence[NamingPage]) -> None:
    """An address is a person's if it spells their name and nobody else's."""
    emails = [
        e for page in pages for e in page.found.emails if e.address.split("@")[0] not in ROLES
    ]
    spelling: dict[str, list[Person]] = {}
    for person in people if emails else ():
        for mailbox in _mailboxes(person.best.mention):
            spelling.setdefault(mailbox, []).append(person)
    for email in sorted(emails, key=lambda each: -each.confidence):
        local = re.sub(r"^dra?\.|[\W\d_]", "", anyascii(email.address.partition("@")[0]))
        owners = spelling.get(local, []) if local not in ROLES else []
        if len(owners) > 1 or len(local) < _SHORTEST_PART:
            owners = [each for each in owners if each.best.mention.name in email.snippet]
        if len(owners) == 1 and not owners[0].email:
            owners[0].email = email


def _mailboxes(mention: Mention) -> set[str]:
    def spellings(name: str | None) -> Iterator[str]:
        for text in {(name or "").lower(), (name or "").lower().translate(_GERMAN)}:
            words = re.findall("[a-z]+", anyascii(text).replace("'", ""))
            yield "".join(words)
            yield from (word for word in words[:1] + words[-1:] if len(word) > _SHORTEST_PART)

    surnames = set(filter(None, spellings(mention.last_name)))
    return {
        mailbox
        for first in set(filter(None, spellings(mention.first_name)))
        for last in surnames
        for mailbox in (
            *(first, last, first + last, last + first),
            *(first[0] + last, first + last[0], last + first[0], first[0] + last[0]),
        )
    }


def _give_phones(people: list[Person], pages: Sequence[NamingPage]) -> None:
    """A number on several cards, or on pages without the person, is the business's."""

    def numbers(person: Person) -> Iterable[str]:
        return dict.fromkeys(each.mention.phone for each in person.sightings if each.mention.phone)

    holders = Counter(number for person in people for number in numbers(person))
    shown = Counter(phone.number for page in pages for phone in page.found.phones)
    for person in people:
        for number in numbers(person):
            cards = {each.page.url for each in person.sightings if each.mention.phone == number}
            if holders[number] == 1 and shown[number] <= len(cards):
                person.phone = person.phone or number
