"""The rules that turn the evidence on two rows into a verdict and its reason."""

from collections.abc import Set
from enum import IntEnum, StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from scrape_assets.core.urls import company_domain
from scrape_assets.pipeline.matching.names import ONE_NAME, Name, compare_names, is_facility
from scrape_assets.pipeline.matching.places import (
    Place,
    addresses_conflict,
    compare_places,
    same_house,
)
from scrape_assets.pipeline.matching.profiles import Profile
from scrape_assets.pipeline.matching.rarity import Rarity
from scrape_assets.pipeline.matching.reach import within_reach
from scrape_assets.pipeline.matching.spelling import differ_by_a_letter


class SharedContact(StrEnum):
    """The best that two rows' contacts have in common."""

    PHONE = "same phone"
    EMAIL = "same email"
    DIFFERENT = "different phones"
    OTHER_EMAIL = "different emails"
    SHARED = "a contact that many share"
    CRAWLED = "same contact on a website"
    DOMAIN = "same domain"
    NONE = ""


class Support(IntEnum):
    """How strongly the shared contacts support a merge."""

    AGAINST = 0
    SILENT = 1
    WEAK = 2
    STRONG = 3
    NEVER = 4


class PairOutcome(StrEnum):
    MERGE = "merge"
    REVIEW = "review"
    SEPARATE = "separate"


class Judgement(NamedTuple):
    outcome: PairOutcome
    name: Name
    place: Place
    reason: str
    rank: tuple[int, ...]
    """Sorts the surest merges first."""
    rests_on_distance: bool = False
    """Whether a merge holds only if no other branch is near."""
    is_contradicted: bool = False
    """Whether both the addresses and the rows' own contacts disagree."""


_SUPPORT = {
    SharedContact.PHONE: Support.STRONG,
    SharedContact.EMAIL: Support.STRONG,
    SharedContact.SHARED: Support.WEAK,
    SharedContact.CRAWLED: Support.WEAK,
    SharedContact.DOMAIN: Support.WEAK,
    SharedContact.NONE: Support.SILENT,
    SharedContact.DIFFERENT: Support.AGAINST,
    SharedContact.OTHER_EMAIL: Support.AGAINST,
}
_ANY, _SILENT, _WEAK, _STRONG, _NEVER = Support
# The least support with which a pair merges. The columns are the members of Name from SAME to
# UNKNOWN: same, variant, longer, inside, department, overlap, similar, unknown.
_NEEDED = {
    Place.SAME_ADDRESS: (_ANY, _ANY, _ANY, _SILENT, _SILENT, _ANY, _STRONG, _STRONG),
    Place.SAME_SPOT: (_ANY, _SILENT, _SILENT, _STRONG, _SILENT, _SILENT, _STRONG, _STRONG),
    Place.CLOSE: (_SILENT, _SILENT, _SILENT, _STRONG, _WEAK, _STRONG, _STRONG, _NEVER),
    Place.CORNER: (_SILENT, _SILENT, _WEAK, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.NEARBY: (_SILENT, _WEAK, _STRONG, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.NEXT_DOOR: (_ANY, _ANY, _ANY, _STRONG, _STRONG, _STRONG, _STRONG, _NEVER),
    Place.SAME_STREET: (_ANY, _ANY, _ANY, _STRONG, _STRONG, _STRONG, _STRONG, _NEVER),
    Place.SAME_BLOCK: (_STRONG, _STRONG, _STRONG, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.OTHER_TOWN: (_STRONG, _STRONG, _STRONG, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.SAME_AREA: (_SILENT, _SILENT, _WEAK, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.UNKNOWN: (_SILENT, _SILENT, _SILENT, _STRONG, _STRONG, _STRONG, _NEVER, _NEVER),
    Place.APART: (_NEVER,) * 8,
}
RIVAL_NAMES = (Name.SIBLING, Name.CO_TENANT, Name.DIFFERENT)
RIVAL_PLACES = (Place.APART, Place.FAR)
_ONE_BUILDING = (Place.SAME_ADDRESS, Place.SAME_SPOT)
_NEIGHBOURHOOD = (Place.CLOSE, Place.CORNER, Place.NEARBY)
_SLIP_PLACES = (Place.SAME_SPOT, Place.CLOSE, Place.NEARBY, Place.SAME_STREET)
_SHORT_NAME_LETTERS = 10


def judge(a: Profile, b: Profile, common: Set[str]) -> Judgement:
    """Decide on two rows. `common` holds the words that many names in their list have."""
    place = compare_places(a, b)
    # Without a location, two short names that match may be different businesses.
    letters = min(len(a.letters or ""), len(b.letters or ""))
    is_rare = a.rarity == b.rarity == Rarity.RARE
    is_vague = place is Place.UNKNOWN and letters < _SHORT_NAME_LETTERS and not is_rare
    name = compare_names(a, b, common)
    contact = _compare_contacts(a, b)
    is_lookalike = _is_lookalike(a, b, name, place)
    needs_contact = is_lookalike or _needs_contact(a, b, name)
    is_against = _SUPPORT[contact] is Support.AGAINST
    verdict = _verdict(
        name,
        place,
        contact,
        a.is_chain or b.is_chain or is_vague,
        needs_contact,
        is_lookalike,
        is_against and _are_two_places(a, b),
        a.source_key is not None and a.source_key == b.source_key,
    )
    is_settled = verdict.outcome is PairOutcome.MERGE or place is Place.FAR
    if is_settled or needs_contact or is_against:
        return verdict
    if (nearness := within_reach(a, b, name, place)) is None:
        return verdict
    reason = ", ".join(filter(None, (name.value, nearness, contact.value)))
    return Judgement(PairOutcome.MERGE, name, place, reason, verdict.rank, rests_on_distance=True)


def _are_two_places(a: Profile, b: Profile) -> bool:
    """Of rows whose contacts disagree. One business may have two phones, and a street two names."""
    if not addresses_conflict(a, b):
        return False
    if a.phones and b.phones and a.emails and b.emails and not _overlap(a.emails, b.emails):
        return True
    return not (same_house(a, b) or _same_domain(a.website, b.website))


def _is_lookalike(a: Profile, b: Profile, name: Name, place: Place) -> bool:
    """Whether the names differ by a letter, and the place does not show it to be a slip."""
    if name not in (*ONE_NAME, Name.LONGER) or a.letters == b.letters:
        return False
    if place is Place.SAME_ADDRESS or (place in _SLIP_PLACES and not addresses_conflict(a, b)):
        return False
    return differ_by_a_letter(f"{a.name} {a.letters}", f"{b.name} {b.letters}")


def _needs_contact(a: Profile, b: Profile, name: Name) -> bool:
    """Part of a name is not enough between a museum and a cafe, or in a crowded building."""
    if name in (Name.VARIANT, Name.LONGER) and is_facility(a, b):
        return True
    if a.trade and b.trade and a.trade != b.trade:
        return name is not Name.SAME
    return (a.is_crowded or b.is_crowded) and name not in (*ONE_NAME, Name.LONGER)


@cache
def _verdict(
    name: Name,
    place: Place,
    contact: SharedContact,
    is_chain: bool,
    needs_contact: bool,
    is_lookalike: bool,
    is_contradicted: bool,
    same_id: bool,
) -> Judgement:
    support = _SUPPORT[contact]
    outcome = _outcome(name, place, support, is_chain, needs_contact)
    if is_contradicted and outcome is PairOutcome.MERGE:
        outcome = PairOutcome.REVIEW
    if same_id:
        # Two files may number their rows alike, so an id does not outweigh everything else.
        is_clash = name in RIVAL_NAMES and place in RIVAL_PLACES
        outcome = PairOutcome.REVIEW if is_clash else PairOutcome.MERGE
    names = "names that differ by a letter" if is_lookalike else name.value
    evidence = ("same source id" if same_id else "", names, place.value, contact.value)
    rank = (not same_id, list(Place).index(place), list(Name).index(name), -support)
    rests_on_distance = place in _NEIGHBOURHOOD and support < _STRONG and not same_id
    reason = ", ".join(filter(None, evidence))
    return Judgement(outcome, name, place, reason, rank, rests_on_distance, is_contradicted)


def _outcome(
    name: Name, place: Place, support: Support, is_chain: bool, needs_contact: bool
) -> PairOutcome:
    if place is Place.FAR:
        return PairOutcome.SEPARATE
    if name in RIVAL_NAMES:
        may_be_renamed = place in _ONE_BUILDING and support is _STRONG
        return PairOutcome.REVIEW if may_be_renamed else PairOutcome.SEPARATE
    needed = _NEEDED[place][list(Name).index(name)]
    if needs_contact:
        needed = max(needed, _STRONG)
    if support >= max(needed, _needed_in_chain(name, place) if is_chain else _ANY):
        return PairOutcome.MERGE
    if support is _STRONG:
        is_doubtful = True
    elif place in _ONE_BUILDING:
        is_doubtful = name is not Name.UNKNOWN
    else:
        is_doubtful = name in ONE_NAME and (
            place is Place.CLOSE or (needed < _NEVER and not is_chain)
        )
    return PairOutcome.REVIEW if is_doubtful else PairOutcome.SEPARATE


def _needed_in_chain(name: Name, place: Place) -> Support:
    """The support that a chain's rows need, since the name also fits its other branches."""
    if name is Name.DEPARTMENT:
        return _NEVER
    if place in (Place.SAME_STREET, Place.SAME_AREA) and name is Name.SAME:
        return _SILENT
    if place not in _ONE_BUILDING:
        return _STRONG
    return _ANY if name in ONE_NAME else _SILENT


def _compare_contacts(a: Profile, b: Profile) -> SharedContact:
    same_phone, same_email = _overlap(a.phones, b.phones), _overlap(a.emails, b.emails)
    if same_phone and not (a.shares_phone or b.shares_phone):
        return SharedContact.PHONE
    if same_email and not (a.shares_email or b.shares_email):
        return SharedContact.EMAIL
    if a.phones and b.phones and not same_phone:
        return SharedContact.DIFFERENT
    if same_phone or same_email:
        return SharedContact.SHARED
    # One business often has several emails, so they count only beside a second address.
    if a.emails and b.emails and addresses_conflict(a, b):
        return SharedContact.OTHER_EMAIL
    if _same_domain(a.website, b.website):
        return SharedContact.DOMAIN
    if _is_on_site_of(a, b) or _is_on_site_of(b, a):
        return SharedContact.CRAWLED
    return SharedContact.NONE


def _same_domain(ours: str | None, theirs: str | None) -> bool:
    if not ours or not theirs:
        return False
    domain = domain_of(ours)
    return domain is not None and (ours == theirs or domain == domain_of(theirs))


@lru_cache(maxsize=4_096)
def domain_of(website: str) -> str | None:
    """The domain that identifies a business, from its website with or without a scheme."""
    domain = company_domain(website if "//" in website else f"http://{website}")
    return domain if domain and "." in domain else None


def _is_on_site_of(a: Profile, b: Profile) -> bool:
    return any(_overlap(contacts, b.crawled) for contacts in (a.phones, a.emails, a.crawled))


def _overlap(ours: str | None, theirs: str | None) -> bool:
    if ours is None or theirs is None:
        return False
    return ours == theirs or any(
        # A local number is the end of the full one.
        a == b or (a.isdigit() and (a.endswith(b) or b.endswith(a)))
        for a in ours.split()
        for b in theirs.split()
    )
