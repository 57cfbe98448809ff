"""How a name's rarity, the distance and other branches are weighed against each other."""

import re
from itertools import islice, product

import polars as pl
import pytest

from scrape_assets.pipeline.matching.blocking import BLOCK_CAP
from scrape_assets.pipeline.matching.matcher import match_rows
from scrape_assets.pipeline.matching.profiles import FIELDS
from scrape_assets.pipeline.matching.rarity import Rarity, rate_names

RARE, CHAIN = "Fernwhistle", "Dobby's"
PHONE, OTHER_PHONE = "+12025550140", "+12025550177"
SYLLABLES = ("ba", "cor", "del", "gu", "hal", "jo", "kin", "lum", "mar", "nok", "pex", "qui")


def at(metres, name=RARE, address=None, **fields):
    place = {"latitude": 51.5 + metres / 111_195, "longitude": -110.12}
    return {"name": name, "address": address, **place, **fields}


def invented_names(count):
    return ["".join(word) for word in islice(product(SYLLABLES, repeat=5), 0, 13 * count, 13)]


def strangers(count):
    return [at(100_000 + 3_000 * n, name) for n, name in enumerate(invented_names(count))]


FAR_BRANCHES = [at(9_000 * n, CHAIN, f"{n}00 Depot Rd") for n in (1, 2, 3)]
# Enough that rows are paired by their keys, and enough to show that a name is rare.
SOME, MANY = strangers(BLOCK_CAP), strangers(1_000)


def match(rows):
    return match_rows(pl.DataFrame(rows, FIELDS))


def groups(rows, others=()):
    """The clusters of `rows`, when they are matched together with `others`."""
    found = {}
    for row, cluster in enumerate(match([*rows, *others]).clusters[: len(rows)]):
        found.setdefault(cluster, []).append(row)
    return list(found.values())


def merged_alone(cases):
    return [label for label, rows in cases.items() if len(groups(rows, FAR_BRANCHES)) == 1]


def merged_in_a_long_list(cases):
    """The same in one match, to be quick: each case gets its own names and longitude."""
    rows = []
    for number, pair in enumerate(cases.values()):
        own = SYLLABLES[number % 12] + SYLLABLES[number // 12]
        for row in (*pair, *FAR_BRANCHES):
            moved = {"longitude": number + 1.0} if "longitude" in row else {}
            rows.append(row | moved | {"name": re.sub("(?i)^(?=fern|dobb)", own, row["name"])})
    clusters, step = match(rows + MANY).clusters, 2 + len(FAR_BRANCHES)
    return [label for n, label in enumerate(cases) if clusters[step * n] == clusters[step * n + 1]]


ONE_BUSINESS = {
    "numbered street": (
        at(0, RARE, "Linden Avenue 3, 128", phone=PHONE),
        at(34, RARE, "128 Linden Ave 3", phone=OTHER_PHONE),
    ),
    "numbered street, chain": (
        at(0, CHAIN, "Tarn Street 21, 7A, Eastmere"),
        at(120, CHAIN, "Blk 7A Tarn St 21"),
    ),
    "corner": (at(0, RARE, "2 Canal St"), at(45, RARE, "91 Ridge Ave")),
    "corner, chain": (at(0, CHAIN, "2 Canal St"), at(45, CHAIN, "91 Ridge Ave")),
    "corner, longer name": (at(0, RARE, "2 Canal St"), at(45, f"{RARE} Kites", "91 Ridge Ave")),
    "two sides of a mall": (at(0, CHAIN, "Quay Mall, 2 Canal St"), at(45, CHAIN, "9 Ridge Ave #4")),
    "chain at 80 m": (at(0, CHAIN, "2 Canal St"), at(80, "Dobbys")),
    "chain at 200 m": (at(0, CHAIN, "2 Canal St"), at(200, "DOBBY\u2019S")),
    "chain with its trade": (at(0, CHAIN), at(120, "Dobbys Coffee", "2 Canal St")),
    "mall": (at(0, RARE), at(500, "Fern Whistle", "Quay Mall")),
    "mall and street": (at(0, RARE, "2 Canal St"), at(500, "Fern Whistle", "#02-15 HarbourCity")),
    "mall with a number": (at(0, "Fern Whistle", "1 Dock Walk, Quay Mall"), at(500, RARE)),
    "mall named a plaza": (at(0, RARE, "Canal Street"), at(500, "Fern-Whistle", "Quay Plaza")),
    "slip and plural": (
        at(0, "Tarnwick Drycleaners", "2 Canal St"),
        at(25, "Tarnwyck Dry Cleaner"),
    ),
    "first letter and plural": (
        at(0, "Kolby Drycleaners"),
        at(25, "Colby Dry Cleaner", "2 Elm St"),
    ),
    "lost letter and plural": (
        at(0, "Marrow Book Binders"),
        at(25, "Marow Bookbinder", "2 Elm St"),
    ),
}
TWO_BUSINESSES = {
    "two branches": (at(0, RARE, "2 Canal St"), at(200, RARE, "91 Ridge Ave")),
    "two branches, one a street": (at(0, RARE, "2 Canal St"), at(500, RARE, "Ridge Avenue")),
    "two branches, only points": (at(0), at(500)),
    "two malls": (at(0, RARE, "Quay Mall"), at(500, RARE, "Tarn Shopping Centre")),
    "mall far off": (at(0), at(900, RARE, "Quay Mall")),
    "mall and other phone": (at(0, phone=PHONE), at(500, RARE, "Quay Mall", phone=OTHER_PHONE)),
    "mall and short name": (at(0, "Ivy Cafe"), at(500, "Ivy Cafe", "Quay Mall")),
    "corner and other phone": (
        at(0, RARE, "2 Canal St", phone=PHONE),
        at(45, RARE, "91 Ridge Ave", phone=OTHER_PHONE),
    ),
    "chain at two addresses": (at(0, CHAIN, "2 Canal St"), at(100, CHAIN, "91 Ridge Ave")),
    "chain in two units": (at(0, CHAIN, "2 Canal St #4"), at(45, CHAIN, "2 Canal St #90")),
    "chain too far": (at(0, CHAIN, "2 Canal St"), at(320, CHAIN)),
    "chain twice on one map": (at(0, CHAIN, source="osm"), at(120, CHAIN, source="osm")),
    "plain name": (at(0, "Pharmacy", "2 Canal St"), at(45, "Pharmacy", "91 Ridge Ave")),
    "lookalikes at a corner": (at(0, "Crome Autos", "2 Elm St"), at(45, "Frome Autos", "9 Oak Rd")),
    "lookalikes run together": (at(0, "Crome Autos", "2 Elm St"), at(45, "FromeAutos", "9 Oak Rd")),
    "lookalikes next door": (
        {"name": "Hanson Tiles", "address": "14 Canal St"},
        {"name": "Hansen Tiles", "address": "18 Canal St"},
    ),
    "tenants": (at(0, RARE, "Quay Mall"), at(5, "Okapi Books", "Quay Mall")),
    "tenants named for the mall": (at(0, "Zephyr Quay Mall"), at(5, "Okapi Quay Mall")),
    "building and tenant": (at(0, f"{RARE} Point"), at(5, f"Okapi Books {RARE} Point")),
    "two trades": (at(0, f"{RARE} Dental", "2 Canal St"), at(5, f"{RARE} Bakery")),
    "site and facility": (
        at(0, f"{RARE} Park", "2 Elm St"),
        at(5, f"{RARE} Park Cafe", "2 Elm St"),
    ),
    "one number of two": (at(0, f"{RARE} Gate 4 Bay 2"), at(5, f"{RARE} Gate 4 Bay 4")),
}


@pytest.mark.parametrize("merged", [merged_alone, merged_in_a_long_list])
def test_close_rows_merge_when_the_name_is_rare_enough_for_the_distance(merged):
    assert merged(ONE_BUSINESS) == list(ONE_BUSINESS)


@pytest.mark.parametrize("merged", [merged_alone, merged_in_a_long_list])
def test_branches_neighbours_and_lookalikes_stay_apart(merged):
    assert merged(TWO_BUSINESSES) == []


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param((at(0), at(350)), id="points"),
        pytest.param([{"name": RARE, "address": f"{n} Elm St"} for n in (14, 60)], id="numbers"),
    ],
)
def test_only_a_long_list_shows_that_a_name_is_rare(rows):
    assert groups(rows) == [[0], [1]]
    assert groups(rows, MANY) == [[0, 1]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        pytest.param((at(0, CHAIN), at(200, CHAIN), at(650, CHAIN)), [[0], [1], [2]], id="near"),
        pytest.param((at(0, CHAIN), at(90, CHAIN), at(650, CHAIN)), [[0, 1], [2]], id="further"),
        pytest.param(
            (at(0, CHAIN), at(200, CHAIN), at(500, "Dobbys Old Quay")),
            [[0], [1], [2]],
            id="branch-named-for-its-district",
        ),
        pytest.param(
            (at(0, RARE, "2 Canal St"), at(190), at(400, RARE, "91 Ridge Ave")),
            [[0], [1], [2]],
            id="between-two-branches",
        ),
        pytest.param(
            (at(0), at(10), at(200), at(210)), [[0, 1], [2, 3]], id="two-branches-listed-twice"
        ),
        pytest.param((at(0), at(10), at(200)), [[0, 1, 2]], id="a-twin-is-no-branch"),
        pytest.param(
            (at(0, RARE, "2 Canal St"), at(10), at(500, RARE, "Quay Mall")),
            [[0, 1], [2]],
            id="far-from-a-confirmed-place",
        ),
    ],
)
def test_the_distance_allowed_shrinks_when_another_branch_is_near(rows, expected):
    assert groups(rows, FAR_BRANCHES + SOME) == expected


def test_a_point_that_many_streets_share_is_no_evidence():
    town = [at(0, name, f"5 {name[::-1]} St") for name in invented_names(30)]
    assert groups((at(0, RARE, "2 Canal St"), at(0, RARE, "91 Ridge Ave")), town) == [[0], [1]]


def test_a_long_list_pairs_a_name_with_a_fuller_one_in_its_town():
    rows = {"name": "Wren", "city": "Eastmere"}, {"name": "Wren Cafe", "city": "Eastmere"}
    assert groups(rows, SOME) == [[0, 1]]


def test_the_reasons_say_what_was_weighed():
    assert match(ONE_BUSINESS["mall"]).merges["reason"].to_list() == [
        "same name, 500 m apart with only a mall or street to go by, a rare name, "
        "no other branch near"
    ]
    crowded = match([at(0, CHAIN), at(200, CHAIN), at(650, CHAIN), *FAR_BRANCHES])
    assert crowded.doubts["reason"].to_list() == [
        "same name, 200 m apart; but another branch is near"
    ]
    lookalikes = [row | {"phone": PHONE} for row in TWO_BUSINESSES["lookalikes next door"]]
    assert match(lookalikes).merges["reason"].to_list() == [
        "names that differ by a letter, nearly the same address, same phone"
    ]


@pytest.mark.parametrize(
    ("size", "rare"), [(10, Rarity.UNUSUAL), (2_000, Rarity.RARE), (50_000, Rarity.RARE)]
)
def test_rarity_goes_by_a_words_share_of_the_list(size, rare):
    # One name in 10,000 has the rare word, and one in ten the frequent one.
    fillers = [f"shop{n}" for n in range(size)]
    names = ["fernwhistle", "ivy", "laundrette", *fillers]
    names += [f"fernwhistle {word}" for word in fillers[: size // 10_000]]
    names += [f"laundrette {word}" for word in fillers[: max(4, size // 10)]]
    rated = rate_names(pl.DataFrame({"name": names, "telling": names, "is_repeated": False}))
    assert rated[:3].to_list() == [rare, Rarity.ORDINARY, Rarity.ORDINARY]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"phone": PHONE}, {"phone": OTHER_PHONE}),
        ({"email": "a@lime.example"}, {"email": "b@crust.example"}),
        (
            {"phone": PHONE, "email": "a@crust.example", "website": "crust.example"},
            {"phone": OTHER_PHONE, "email": "b@crust.example", "website": "crust.example"},
        ),
    ],
)
@pytest.mark.parametrize("metres", [None, 40, 200])
def test_namesakes_at_two_addresses_with_their_own_contacts_go_to_review(first, second, metres):
    rows = [
        (at(away) if metres else {}) | {"name": "Crust Bakery", "address": address, **contacts}
        for away, address, contacts in ((0, "10 Lime St", first), (metres, "28 Lime St", second))
    ]
    found = match(rows)
    assert (found.merges.height, found.doubts.height) == (0, 1)


@pytest.mark.parametrize("vague", [{"address": "Lime St"}, {"address": "18 Lime St"}])
def test_a_third_row_does_not_join_two_such_namesakes(vague):
    rows = [
        {"address": "10 Lime St", "phone": PHONE, "email": "a@lime.example"},
        {"address": "28 Lime St", "phone": OTHER_PHONE, "email": "b@crust.example"},
        vague,
    ]
    assert match([{"name": "Crust Bakery", **row} for row in rows]).merges.height < 2
