"""Judges who of a site's people work at a listing's business, and who of them runs it.

A wrong name is worse than none, so each rule for a leader without a title asks for two signs.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from scrape_assets.core.urls import company_domain
from scrape_assets.pages.people.roster import NamingPage, Person
from scrape_assets.pages.records import Mention, Standing
from scrape_assets.pipeline.identity.listing import Listing, domain_label, main_words
from scrape_assets.pipeline.identity.names import squashed, words
from scrape_assets.pipeline.identity.trade_words import COMMON_WORDS

_MAIN_PAGES = ("home", "about", "team", "contact", "imprint")
_SHORTEST_SURNAME = 4
_MOST_PARTNERS = 3


@dataclass(frozen=True, slots=True)
class Member:
    person: Person
    is_leader: bool


def members(
    listing: Listing, people: Sequence[Person], pages: Sequence[NamingPage]
) -> list[Member]:
    """The business's people, its likeliest decision-maker first."""
    firm = _Firm(listing, is_personal=any(page.profile.is_personal for page in pages))
    current = list(filter(None, map(firm.as_its_own, people)))
    titled = sorted(
        (each for each in current if _standing(each).leads),
        key=lambda each: (-_standing(each), not firm.bears_surname(each)),
    )
    # A doctor's own listing is for that doctor, whoever owns the practice.
    namesakes = [each for each in current if firm.is_named_after(each)]
    first = [each for each in namesakes if _standing(each)]
    leaders = (first + titled) or namesakes or next(filter(None, firm.without_titles(current)), [])
    leaders = list({each.key: each for each in leaders}.values())
    staff = [each for each in current if each not in leaders and _works_there(each)]
    return [Member(each, True) for each in leaders] + [Member(each, False) for each in staff]


def _standing(person: Person) -> Standing:
    return person.best.mention.standing


def _works_there(person: Person) -> bool:
    return bool(person.email) or any(
        (mention.form != "prose" or page.profile.topic in ("team", "about"))
        and (mention.is_known or page.profile.topic == "team")
        and (bool(mention.standing) or (mention.form, page.profile.topic) == ("line", "team"))
        for mention, page in person.sightings
    )


class _Firm:
    def __init__(self, listing: Listing, *, is_personal: bool) -> None:
        self._listing = listing
        self._is_personal = is_personal
        self._words = set(words(listing.name))
        self._label = domain_label(company_domain(listing.website))

    def as_its_own(self, person: Person) -> Person | None:
        """The person without the titles that they hold elsewhere; None for an outsider."""
        mentions = [each.mention for each in person.sightings]
        name = words(mentions[0].name)
        is_a_word = not COMMON_WORDS.isdisjoint(name[mentions[0].is_known :])
        is_place = name == words(self._listing.city)
        is_brand = (
            not mentions[0].is_known and self._words.issuperset(name) and not mentions[0].title
        )
        if is_a_word or is_place or is_brand or (person.email and person.email.third_party):
            return None
        if any(each.is_past for each in mentions) and not any(map(_is_in_office, mentions)):
            return None
        own = [each for each in person.sightings if self._is_here(each.mention.firm)]
        if len(own) < len(mentions) and not any(each.mention.standing for each in own):
            return None
        return replace(person, sightings=own)

    def _is_here(self, firm: str | None) -> bool:
        if not firm:
            return True
        named = set(main_words(words(firm))) - {"our", "firm", "company", "practice", "business"}
        is_domain = len(squashed(firm)) >= _SHORTEST_SURNAME and self._label.startswith(
            squashed(firm)
        )
        telling = named - COMMON_WORDS or named
        return not named or is_domain or not self._words.isdisjoint(telling)

    def is_named_after(self, person: Person) -> bool:
        """A shop may be named after anybody, so the site must also present the person."""
        name = words(person.best.mention.name)
        is_in_name = self._words.issuperset((name[0], name[-1])) if name else False
        is_presented = (
            bool(_standing(person) or person.email)
            or self._is_personal
            or _has_form(person, "introduction")
            or _has_form(person, "line", "address", on=("imprint",))
        )
        return is_in_name and is_presented

    def _is_own_name(self, person: Person) -> bool:
        return self._words.issuperset(words(person.best.mention.name))

    def bears_surname(self, person: Person) -> bool:
        surnames = words(person.best.mention.last_name)
        return any(
            len(each) >= _SHORTEST_SURNAME and each in self._words - set(words(self._listing.city))
            for each in surnames
        )

    def without_titles(self, people: list[Person]) -> Iterator[list[Person]]:
        """Those who may run a business that calls nobody its head, by the surest rule first."""
        people = [each for each in people if each.is_on(*_MAIN_PAGES) or _standing(each)]
        people = [each for each in people if not self._is_own_name(each)]
        presented = [each for each in people if _is_presented(each)]

        def only(test: Callable[[Person], object], most: int = 1) -> list[Person]:
            found = list(filter(test, people))
            return found if len(found) <= most else []

        def is_family(person: Person) -> bool:
            mention = person.best.mention
            is_namesake = self._words.issuperset(words(mention.first_name))
            return self.bears_surname(person) and mention.is_known and not is_namesake

        yield only(lambda each: is_family(each) and each in presented, _MOST_PARTNERS)
        yield only(is_family)
        yield only(lambda each: each in presented and _is_in_site_title(each))
        yield only(lambda each: _has_form(each, "address", on=("imprint",)), 2)
        if len(presented) <= 2 and len({each.best.mention.last_name for each in presented}) == 1:
            yield only(lambda each: _has_form(each, "introduction", on=("home", "about")), 2)
            yield only(lambda each: _standing(each) is Standing.PRACTITIONER)
            untitled = [each for each in presented if not _standing(each)]
            yield [each for each in untitled if _has_form(each, "address", on=("contact",))]
            if self._is_personal:
                yield [each for each in untitled if each.is_on("about", "contact", "imprint")]


def _is_in_office(mention: Mention) -> bool:
    return not mention.is_past and bool(mention.title) and mention.standing is not Standing.FOUNDER


def _has_form(person: Person, *forms: str, on: tuple[str, ...] = _MAIN_PAGES) -> bool:
    return any(e.mention.form in forms and e.page.profile.topic in on for e in person.sightings)


def _is_presented(person: Person) -> bool:
    if not person.best.mention.is_known:
        return _standing(person) > Standing.STAFF or _has_form(person, "introduction")
    return bool(_standing(person)) or _has_form(person, "line", "address", "introduction")


def _is_in_site_title(person: Person) -> bool:
    fronts = (each for each in person.sightings if each.page.profile.topic == "home")
    return any(each.mention.name in (each.page.found.title or "") for each in fronts)
