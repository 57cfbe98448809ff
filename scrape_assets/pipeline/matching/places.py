"""Whether two rows are at the same place."""

import math
from enum import StrEnum

from rapidfuzz.distance import OSA

from scrape_assets.pipeline.matching.profiles import Profile
from scrape_assets.pipeline.matching.spelling import is_contraction

SAME_SPOT_METRES = 75
CLOSE_METRES = 150
NEARBY_METRES = 300
# One address may be geocoded to its postcode's or its street's centre.
GEOCODING_ERROR_METRES = 2_000
_NEXT_DOOR_NUMBERS = 20
_SAME_BLOCK_NUMBERS = 100
METRES_A_DEGREE = 111_195


class Place(StrEnum):
    """Closest first."""

    SAME_ADDRESS = "same address"
    SAME_SPOT = f"within {SAME_SPOT_METRES} m"
    CLOSE = f"within {CLOSE_METRES} m"
    CORNER = f"different addresses within {CLOSE_METRES} m"
    NEARBY = f"within {NEARBY_METRES} m"
    NEXT_DOOR = "nearly the same address"
    SAME_STREET = "same street"
    SAME_BLOCK = "different addresses close together"
    OTHER_TOWN = "same street in a differently named town"
    SAME_AREA = "same town or postcode"
    UNKNOWN = "no address to compare"
    APART = "different addresses"
    FAR = "different places"


_OTHER_ADDRESSES = (Place.NEXT_DOOR, Place.SAME_BLOCK, Place.APART)


def compare_places(a: Profile, b: Profile) -> Place:
    if _differ(a.country, b.country):
        return Place.FAR
    by_address = _compare_addresses(a, b)
    metres = distance(a, b)
    if metres is None:
        return _within_towns(by_address, a, b)
    if metres > GEOCODING_ERROR_METRES:
        return Place.FAR
    if by_address is Place.SAME_ADDRESS:
        return by_address
    if metres > NEARBY_METRES:
        return Place.APART
    if by_address in _OTHER_ADDRESSES:
        return Place.CORNER if metres <= CLOSE_METRES else by_address
    if metres <= SAME_SPOT_METRES:
        return Place.SAME_SPOT
    return Place.CLOSE if metres <= CLOSE_METRES else Place.NEARBY


def addresses_conflict(a: Profile, b: Profile) -> bool:
    """Whether the street lines name two places. A mall's name does not contradict a street."""
    by_address = _compare_addresses(a, b)
    is_other = by_address in _OTHER_ADDRESSES or by_address is Place.UNKNOWN
    return is_other and bool(a.street and b.street) and a.is_street == b.is_street


def distance(a: Profile, b: Profile) -> float | None:
    """In metres, if both rows have coordinates."""
    if a.latitude is None or a.longitude is None or b.latitude is None or b.longitude is None:
        return None
    east = ((a.longitude - b.longitude + 180) % 360 - 180) * math.cos(math.radians(a.latitude))
    return METRES_A_DEGREE * math.hypot(a.latitude - b.latitude, east)


def _differ(a: str | None, b: str | None) -> bool:
    return a is not None and b is not None and a != b


def _within_towns(by_address: Place, a: Profile, b: Profile) -> Place:
    """Correct a verdict on two street lines by their towns and postcodes."""
    same_postcode = same_town = None
    if a.postcode and b.postcode:
        same_postcode = a.postcode.startswith(b.postcode) or b.postcode.startswith(a.postcode)
    if a.town and b.town and a.has_foreign_town == b.has_foreign_town:
        same_town = _same_words(a.town, b.town)
    if same_postcode and by_address is Place.APART:
        # A street may have two names, and chance seldom gives two branches one number.
        if same_house(a, b):
            return Place.NEXT_DOOR
        return Place.SAME_BLOCK if _same_words(a.street or "", b.street or "") else Place.APART
    if same_postcode or (same_town and same_postcode is None):
        return Place.SAME_AREA if by_address is Place.UNKNOWN else by_address
    if same_town:
        return Place.APART if by_address is Place.UNKNOWN else by_address
    if same_town is None and same_postcode is None:
        return by_address
    # A district is often given in place of its city, and a postcode is often wrong; not both.
    is_alike = by_address in (Place.SAME_ADDRESS, Place.NEXT_DOOR, Place.SAME_STREET)
    is_open = is_alike and None in (same_town, same_postcode)
    return Place.OTHER_TOWN if is_open else Place.FAR


def _compare_addresses(a: Profile, b: Profile) -> Place:
    if not a.street or not b.street:
        return Place.UNKNOWN
    same_street = _same_words(a.street, b.street)
    if not same_street and (_is_within(a, b) or _is_within(b, a)):
        return Place.SAME_ADDRESS if a.house and b.house else Place.SAME_STREET
    if not a.house or not b.house:
        if same_street:
            return Place.SAME_BLOCK if _differ(a.unit, b.unit) else Place.SAME_STREET
        # Beside a street address, a line without a number may name the building or district.
        return Place.UNKNOWN if a.house or b.house else Place.APART
    if not same_street:
        return Place.APART
    # A street's type is often a mistake, but 5th Street and 5th Avenue are often both there, and a
    # chain may be in both Park Street and Park Lane, though hardly in one postcode.
    one_postcode = a.postcode is not None and a.postcode == b.postcode
    type_matters = a.street.isdigit() or ((a.is_chain or b.is_chain) and not one_postcode)
    in_doubt = (
        (type_matters and _differ(a.street_type, b.street_type))
        or (a.direction and b.direction and set(a.direction).isdisjoint(b.direction))
        or _differ(a.unit, b.unit)
    )
    if same_house(a, b):
        return Place.SAME_BLOCK if in_doubt else Place.SAME_ADDRESS
    # In "3-4-21" and "3-19-24" the first number is a whole district's.
    doors = max(
        abs(int(x) - int(y)) for x, y in zip(a.house.split(), b.house.split(), strict=False)
    )
    in_doubt = in_doubt or min(a.house.count(" "), b.house.count(" ")) > 1
    if doors <= _NEXT_DOOR_NUMBERS and not in_doubt:
        return Place.NEXT_DOOR
    return Place.SAME_BLOCK if doors <= _SAME_BLOCK_NUMBERS else Place.APART


def _is_within(a: Profile, b: Profile) -> bool:
    """Whether the street line of `a` is a later part of the address of `b`."""
    words = (b.address or "").split()
    street = (a.street or "").split()
    wanted = street + (a.house or "").split()
    is_whole = all(words.count(word) >= wanted.count(word) for word in wanted)
    is_telling = not (a.street or "").isdigit() and a.street not in (a.town, b.town)
    return is_whole and is_telling


def same_house(a: Profile, b: Profile) -> bool:
    """Whether the numbers agree: 62 is within 62-64, 120 within 4/120, and 61-11 is 6111."""
    if not a.house or not b.house:
        return False
    fewer, more = sorted((a.house.split(), b.house.split()), key=len)
    return fewer in (more[: len(fewer)], more[-len(fewer) :], ["".join(more)])


def _same_words(a: str, b: str) -> bool:
    """Whether two streets or towns are one, allowing for typos and for words left out."""
    if a == b or _same_word(a.replace(" ", ""), b.replace(" ", "")):
        return True
    fewer, more = sorted((a.split(), b.split()), key=len)
    return all(any(_same_word(word, other) for other in more) for word in fewer)


def _same_word(a: str, b: str) -> bool:
    if a == b or is_contraction(a, b) or is_contraction(b, a):
        return True
    is_long = min(len(a), len(b)) >= 5
    return is_long and a[0] == b[0] and (a + b).isalpha() and OSA.distance(a, b) <= 1
