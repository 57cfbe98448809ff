import pytest

from scrape_assets.demo.dns import Records
from scrape_assets_tests.pipeline.validation.conftest import (
    CONTACT,
    HOME,
    SITE,
    email,
    found,
    listing,
    page,
)


def test_no_listings_give_no_leads(validate):
    result = validate([], pages=[])
    assert (result.leads, result.candidates, result.report["with_email"]) == ([], [], 0)


def test_agreement_across_pages_counts_for_more_than_a_link(validate):
    emails = [email(f"zelda@{SITE}", HOME, CONTACT, confidence=0.85), email(f"ingrid@{SITE}")]
    assert validate(emails=emails).emails == [f"zelda@{SITE}"]


def test_a_target_whose_link_shows_another_address_comes_last(validate):
    emails = [email(f"info@{SITE}", HOME, CONTACT, confidence=0.4), email(f"ingrid@{SITE}")]
    assert validate(emails=emails).emails == [f"ingrid@{SITE}"]


def test_a_lead_carries_its_email_with_the_proof(validate):
    result = validate(emails=[email(f"info@{SITE}", no_solicitation=True)])
    expected = {
        "email": f"info@{SITE}",
        "email_status": "domain_accepts_mail",
        "email_source_url": CONTACT,
        "email_confidence": 0.9,
        "no_solicitation": True,
        "no_email_reason": None,
        "site_status": "ok",
    }
    assert {name: result.lead[name] for name in expected} == expected
    assert result.report["email_domain_accepts_mail"] == 1


@pytest.mark.parametrize(
    ("address", "context", "reason", "is_chosen"),
    [
        (f"jane@{SITE}", {"confidence": 0.3}, "own_domain", True),
        (f"jane@mail.{SITE}", {}, "own_domain", True),
        (f"studio@{SITE}", {"third_party": "designer"}, "own_domain", True),
        ("info@wickerwell-shop.example", {"confidence": 0.4}, "sister_domain", True),
        ("info@wickerwellbaskets.co.uk", {}, "sister_domain", True),
        ("wickerwell@valleynet.example", {"confidence": 0.4}, "carries_name", True),
        ("jane1962@gmail.com", {}, "free_mail", True),
        ("jane@cytanet.com.cy", {}, "free_mail", True),
        ("office@harlowholdings.example", {}, "given_as_contact", True),
        ("office@harlowholdings.example", {"confidence": 0.4}, "unrelated_domain", False),
        ("webmaster@harlowholdings.example", {}, "unrelated_domain", False),
        ("complaints@council.example", {}, "unrelated_domain", False),
        ("hello@pixelforge.example", {}, "unrelated_domain", False),
        ("jane1962@gmail.com", {"confidence": 0.2}, "not_given_as_contact", False),
        ("sam@gmail.com", {"third_party": "designer"}, "third_party_designer", False),
        ("support@wix.com", {}, "third_party_platform", False),
        ("help@mail.ionos.co.uk", {}, "third_party_platform", False),
        ("casework@ico.org.uk", {}, "third_party_regulator", False),
        ("poststelle@ldi.nrw.de", {}, "third_party_regulator", False),
    ],
)
def test_whose_address_it_is(validate, address, context, reason, is_chosen):
    result = validate(emails=[email(address, **context)])
    assert result.reasons == {address: reason}
    assert result.lead["email"] == (address if is_chosen else None)
    assert result.lead["no_email_reason"] == (None if is_chosen else "third_party_only")


RANKED = [
    f"info@{SITE}",
    f"sales@{SITE}",
    f"jane@{SITE}",
    "info@wickerwell-shop.example",
    "jane1962@gmail.com",
    f"jobs@{SITE}",
    f"no-reply@{SITE}",
]


@pytest.mark.parametrize("best", range(len(RANKED)))
def test_the_best_address_wins_whatever_the_order(validate, best):
    result = validate(emails=[email(address) for address in reversed(RANKED[best:])])
    assert result.emails == [RANKED[best]]
    assert [result.reasons[each] for each in RANKED[best + 1 :]] == ["outranked"] * (6 - best)


@pytest.mark.parametrize(
    ("address", "kind", "is_freemail"),
    [
        (f"info@{SITE}", "role", False),
        (f"front.desk@{SITE}", "role", False),
        (f"wickerwell@{SITE}", "role", False),
        (f"moreinfo@{SITE}", "role", False),
        (f"rosales@{SITE}", "named", False),
        (f"jane.hill@{SITE}", "named", False),
        (f"chris@{SITE}", "named", False),
        ("wickerwellbaskets@gmail.com", "role", True),
        ("jane.hill@t-online.de", "named", True),
    ],
)
def test_an_email_is_role_or_named_and_free_or_not(validate, address, kind, is_freemail):
    lead = validate(emails=[email(address)]).lead
    assert (lead["email_kind"], lead["email_is_freemail"]) == (kind, is_freemail)


@pytest.mark.parametrize(
    "other", [f"iod@{SITE}", f"praca@{SITE}", "wickerwell@pec.it", f"info@pec.{SITE}"]
)
def test_privacy_job_and_certified_boxes_yield_to_a_person(validate, other):
    assert validate(emails=[email(other), email("zoe@libero.it")]).emails == ["zoe@libero.it"]


def test_a_stranger_is_not_the_fallback_for_an_undeliverable_own_address(validate, dns):
    dns.records[SITE] = Records(mx=[(0, ".")])
    lead = validate(emails=[email(f"info@{SITE}"), email("office@harlow.example")]).lead
    assert (lead["email"], lead["no_email_reason"]) == (None, "undeliverable")


def test_an_undeliverable_address_makes_way_for_the_next(validate, dns):
    dns.records[SITE] = Records(mx=[(0, ".")])
    result = validate(emails=[email(f"info@{SITE}"), email("wickerwell@gmail.com")])
    assert result.emails == ["wickerwell@gmail.com"]


@pytest.mark.parametrize("pattern", ["info@stockist{}.example", "member{}@gmail.com"])
def test_a_page_of_other_peoples_addresses_gives_no_email(validate, pattern):
    assert validate(emails=[email(pattern.format(n)) for n in range(8)]).emails == [None]


def test_a_site_that_moved_owns_its_new_domain(validate):
    pages = [page(final_url="https://www.harlow.example/")]
    result = validate(pages=pages, emails=[email("info@harlow.example", confidence=0.3)])
    assert result.reasons == {"info@harlow.example": "own_domain"}


def test_a_listings_own_addresses_are_validated_too(validate):
    row = listing(website=None, email="not an address", other_emails=["jo@harlow.example"])
    result = validate([row])
    assert (result.lead["email"], result.lead["email_source_url"]) == ("jo@harlow.example", None)
    assert result.verdicts["not an address"] == ("invalid", "bad_syntax")


@pytest.mark.parametrize(
    "address",
    ["logo@2x.png", "info@mysite.com", "user@domain.com", f"{'5a7b' * 8}@errors.example"],
)
def test_a_lookalike_that_another_scraper_listed_is_refused(validate, address):
    result = validate([listing(email=address)])
    assert (result.emails, result.reasons) == ([None], {address: "placeholder"})


def test_the_pattern_of_a_firms_addresses_is_not_its_email(validate):
    lead = validate(emails=[email(f"etunimi.sukunimi@{SITE}", confidence=0.34)]).lead
    assert (lead["email"], lead["no_email_reason"]) == (None, "none_published")


def test_a_platforms_namesake_keeps_its_address(validate):
    rows = [
        listing(name=name, website=None, email="info@sentry.example")
        for name in ("Sentry Alarms", "Harlow Bakery")
    ]
    assert validate(rows).emails == ["info@sentry.example", None]


def test_a_listed_address_gains_the_page_that_shows_it(validate):
    shown = email("jo@harlow.example", confidence=0.3)
    lead = validate([listing(email="jo@harlow.example")], emails=[shown]).lead
    assert (lead["email"], lead["email_source_url"]) == ("jo@harlow.example", CONTACT)


def test_a_listed_address_that_the_site_credits_to_its_designer_is_refused(validate):
    credit = email("jo@harlow.example", third_party="designer")
    assert validate([listing(email="jo@harlow.example")], emails=[credit]).emails == [None]


FORM = {"site": SITE, "contact_form_url": CONTACT}


@pytest.mark.parametrize(
    ("given", "status", "reason"),
    [
        ({"listings": [listing(website=None)]}, "no_website", "no_website"),
        ({"listings": [listing(site=None)]}, "social", "social_only"),
        ({"pages": []}, "not_crawled", "not_crawled"),
        ({"pages": [page(status="dead")]}, "dead", "site_not_read"),
        ({"pages": [page(needs_rendering=True)]}, "ok", "needs_rendering"),
        ({"details": [FORM]}, "ok", "form_only"),
        ({"pages": [page(), page(CONTACT, status="timeout")]}, "ok", "contact_page_not_read"),
        (
            {"pages": [page(), page(CONTACT, status="http_error", http_status=404)]},
            "ok",
            "none_published",
        ),
        ({}, "ok", "none_published"),
    ],
)
def test_a_lead_without_an_email_says_why(validate, given, status, reason):
    lead = validate(**given).lead
    assert (lead["site_status"], lead["no_email_reason"]) == (status, reason)


def test_a_social_page_is_kept_as_a_profile(validate):
    row = listing(website="https://facebook.com/wickerwell", site=None)
    assert validate([row]).lead["social_links"] == [row["website"]]


def phone(number, *pages, kind="phone", **fields):
    return found(*pages, phone=f"+1202555010{number}", kind=kind, **fields)


@pytest.mark.parametrize(
    ("listed", "phones", "expected"),
    [
        pytest.param("+12025550109", [phone(1)], ("+12025550109", None), id="listed-first"),
        pytest.param("+12025550101", [phone(1)], ("+12025550101", CONTACT), id="confirmed"),
        pytest.param(None, [phone(1, kind="fax")], (None, None), id="never-a-fax"),
        pytest.param(None, [phone(1, confidence=0.2)], (None, None), id="doubtful"),
        pytest.param(None, [phone(1), phone(2, HOME)], ("+12025550102", HOME), id="home-page"),
    ],
)
def test_the_leads_phone(validate, listed, phones, expected):
    lead = validate([listing(phone=listed)], phones=phones).lead
    assert (lead["phone"], lead["phone_source_url"]) == expected


def test_a_branch_gets_its_own_phone_or_the_head_offices(validate):
    leeds, york, hull = (f"{HOME}shops/{town}" for town in ("leeds", "york", "hull"))
    phones = [phone(0, HOME, leeds, york), phone(1, leeds), phone(2, york, CONTACT)]
    result = validate([listing(website=url) for url in (leeds, york, hull)], phones=phones)
    assert [lead["phone"][-1] for lead in result.leads] == ["1", "2", "0"]


def test_a_branch_gets_no_phone_from_a_list_of_branches(validate):
    rows = [listing(city="Leeds"), listing(city="York")]
    result = validate(rows, phones=[phone(1), phone(2)])
    assert [lead["phone"] for lead in result.leads] == [None, None]


def test_one_business_listed_twice_gets_its_phone_twice(validate):
    rows = [listing(city="Leeds"), listing()]
    result = validate(rows, phones=[phone(1), phone(2, kind="mobile")])
    assert [lead["phone"] for lead in result.leads] == ["+12025550101"] * 2


MARKUP = {
    "site": SITE,
    "name": "Wickerwell Ltd",
    "address": "4 Osier Lane",
    "city": "Leeds",
    "country": "United Kingdom",
    "rating": 4.5,
    "review_count": 12,
}


@pytest.mark.parametrize(
    ("rows", "filled"),
    [
        pytest.param([listing(name=None)], list(MARKUP)[1:], id="all"),
        pytest.param([listing(city="LEEDS", rating=3.0)], ["address", "country"], id="some"),
        pytest.param([listing(city="York")], None, id="another-town"),
        pytest.param([listing(website=f"{HOME}shops/york")], None, id="deep-link"),
        pytest.param([listing(), listing(name="Wickerwell York")], None, id="shared-site"),
    ],
)
def test_blanks_are_filled_only_from_markup_about_the_same_place(validate, rows, filled):
    lead = validate(rows, details=[MARKUP]).leads[0]
    assert lead["filled_from_site"] == filled
    for field in list(MARKUP)[1:]:
        on_site = {**MARKUP, "country": "GB"}[field]
        assert lead[field] == (on_site if field in (filled or ()) else rows[0].get(field))


@pytest.mark.parametrize(
    ("written", "code"), [("Deutschland", "DE"), ("España", "ES"), ("UK", "GB"), (" fra ", "FR")]
)
def test_the_markup_may_name_its_country_as_a_listing_would(validate, written, code):
    assert validate(details=[{"site": SITE, "country": written}]).lead["country"] == code


def test_nonsense_in_the_markup_is_not_copied(validate):
    markup = {"site": SITE, "country": "Narnia", "rating": 900.0, "review_count": -1}
    assert validate(details=[markup]).lead["filled_from_site"] is None
