import pytest

from scrape_assets_tests.pipeline.validation.conftest import CONTACT, HOME, SITE, email, listing

TOWNS = ("Leeds", "York", "Milton Keynes")


def at(*local_parts):
    return [local and f"{local}@{SITE}" for local in local_parts]


def branches(*towns, **fields):
    return [listing(city=town, country="GB", **fields) for town in towns]


@pytest.mark.parametrize(
    "pattern",
    [
        f"{{}}@{SITE}",
        f"shop.{{}}@{SITE}",
        f"info{{}}@{SITE}",
        f"info@{{}}.{SITE}",
        "info@wickerwell-{}.example",
        "wickerwell{}@gmail.com",
    ],
)
def test_each_branch_gets_the_address_that_names_its_town(validate, pattern):
    own = [pattern.format(town) for town in ("leeds", "york", "miltonkeynes")]
    emails = [email(address) for address in (*at("info"), *own)]
    result = validate(branches(*TOWNS, "Hull"), emails=emails)
    assert result.emails == [*own, *at("info")]
    assert {lead["email_kind"] for lead in result.leads} == {"role"}


def test_a_branch_never_gets_another_branchs_address(validate):
    result = validate(branches("Leeds", "Hull"), emails=[email(a) for a in at("leeds", "york")])
    assert result.emails == at("leeds", None)
    assert result.leads[1]["no_email_reason"] == "other_branch_only"


@pytest.mark.parametrize(("town", "expected"), [("York", "york"), ("Derby", None)])
def test_a_lone_branch_is_told_from_branches_that_are_not_listed(validate, town, expected):
    emails = [email(address) for address in at("bristol", "leeds", "york")]
    assert validate(branches(town), emails=emails).emails == at(expected)


def test_staff_named_like_towns_are_not_branches(validate):
    emails = [email(address) for address in at("austin", "bob", "ines", "kim", "tyler")]
    assert validate([listing(city="Reno", country="US")], emails=emails).emails == at("austin")


def test_a_branchs_own_page_tells_its_address(validate):
    pages = [f"{HOME}shops/{number}" for number in range(3)]
    emails = [
        email(*at("info"), HOME, *pages),
        email(*at("kim"), pages[0]),
        email(*at("store81"), pages[1], CONTACT),
    ]
    result = validate([listing(website=url) for url in pages], emails=emails)
    assert result.emails == at("kim", "store81", "info")


def test_a_link_to_the_contact_page_is_not_a_branchs_page(validate):
    emails = [email(address) for address in at("info", "kim")]
    result = validate([listing(website=CONTACT), listing()], emails=emails)
    assert result.emails == at("info", "info")


def test_the_words_before_an_address_tell_its_branch(validate):
    kim, raj, sam = at("kim", "raj", "sam")
    text = f"Leeds: {kim} York: {raj} Derby: {sam}"
    emails = [email(address, snippet=text) for address in (kim, raj, sam)]
    assert validate(branches("York", "Leeds", "Hull"), emails=emails).emails == [raj, kim, None]


def test_branches_in_one_city_are_told_apart_by_name_and_street(validate):
    rows = [
        listing(name="Wickerwell Soho", city="London"),
        listing(address="12 Baker Street", city="London"),
        listing(address="3 Strand", city="London"),
    ]
    shown = at("london.soho", "bakerstreet", "london.mayfair", "london.camden", "hello")
    result = validate(rows, emails=[email(address) for address in shown])
    assert result.emails == at("london.soho", "bakerstreet", "hello")


def test_a_sites_only_address_serves_every_branch(validate):
    shown = email(*at("kim"), snippet=f"Leeds workshop: kim@{SITE}")
    assert validate(branches("Leeds", "York"), emails=[shown]).emails == at("kim", "kim")


def test_a_town_in_the_chains_own_name_tells_no_branch(validate):
    site = {"website": "https://leedsbaskets.example/"}
    shown = email("leedsbaskets@gmail.com", site="leedsbaskets.example")
    assert (
        validate(branches("Leeds", "York", **site), emails=[shown]).emails == [shown["email"]] * 2
    )


def test_a_branchs_listed_address_beats_the_head_offices(validate):
    rows = [listing(city="Leeds", email=f"kim@{SITE}"), listing(city="York")]
    assert validate(rows, emails=[email(*at("info"))]).emails == at("kim", "info")


def test_a_listing_that_carries_every_branchs_address_gets_its_own(validate):
    # Scrapers give each branch whatever they found on the chain's site.
    first, *others = at("leeds", "york")
    rows = branches("York", "Leeds", "Hull", email=first, other_emails=others)
    assert validate(rows, pages=[]).emails == at("york", "leeds", None)


def test_rows_grow_with_branches_plus_addresses(validate):
    count = 1500
    pages = [f"{HOME}shops/{number}" for number in range(count)]
    own = at(*(f"store{number}" for number in range(count)))
    emails = [email(address, url) for address, url in zip(own, pages, strict=True)]
    emails += [email(*at(f"sales{number}"), HOME) for number in range(100)]
    result = validate([listing(website=url, city="London") for url in pages], emails=emails)
    assert result.emails == own
    assert len(result.reasons) == len(emails)
    assert len(result.candidates) < 15 * count
