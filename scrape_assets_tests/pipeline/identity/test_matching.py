"""Whether a site is the listing's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets import extract_contacts
from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.pages.document import Document
from scrape_assets.pages.self_description import describe, main_text
from scrape_assets.pipeline.identity.judgement import judge_listings
from scrape_assets.pipeline.identity.listing import Listing
from scrape_assets.pipeline.identity.site import ReadPage
from scrape_assets_tests.pipeline.identity.conftest import page, pick

OLD, NEW = "https://quillonplumbing.example/", "https://brightpixel.example/"
PLACE = {"address": "14 Tamsin Road", "city": "Eastmere", "phones": ["+12025550111"]}
CASINO = "<p>Play slots and roulette. Claim a bonus. help@quillonplumbing.example</p>"
AGENCY = page("Bright Pixel Agency")


def judged(html, arrived=OLD, listed=OLD, name="Quillon Plumbing", **fields):
    found = extract_contacts(html, url=arrived, region="US")
    document = Document(html, arrived)
    about = describe(document, found, html.encode())
    read = ReadPage(listed, arrived, found, about, lambda: main_text(document))
    ((_, judgement),) = judge_listings([Listing("1", listed, name, **fields)], [read], listed)
    return judgement


@pytest.mark.parametrize("arrived", [OLD, NEW])
@pytest.mark.parametrize(
    ("html", "fields", "match"),
    [
        (page("Quillon Plumbing"), {}, "confirmed"),
        (page("QUILLON"), {}, "confirmed"),
        (page("Quillon Plumbing"), {"name": "The Quillon Plumbing Co. - North (24h)"}, "confirmed"),
        (page("Fast repairs", "<p>© 2026 QuillonPlumbing Ltd</p>"), {}, "confirmed"),
        (page("Fast repairs", "<img class=logo alt='Quillon Plumbing'>"), {}, "confirmed"),
        (page("Пекарня Ромашка"), {"name": "Pekarnya Romashka"}, "confirmed"),
        (page("さくら珈琲店"), {"name": "さくら珈琲店"}, "confirmed"),
        (f"{AGENCY}<p>Phone (202) 555-0111</p>", PLACE, "confirmed"),
        (f"{AGENCY}<p>14 Tamsin Rd.</p>", PLACE, "confirmed"),
        (f"{AGENCY}<p>Lindenstr. 5</p>", {"address": "Lindenstraße 5"}, "confirmed"),
        (page("Quillon Casino", CASINO), {"name": "Quillon Casino"}, "confirmed"),
        (page("Quillon & Marsh"), {"name": "Quillon Harlow Plumbing"}, "unconfirmed"),
        (page("Welcome", "<p>hello@brightpixel.example</p>", filler=""), PLACE, "unconfirmed"),
        (page("Qiullon Heating"), {}, "unconfirmed"),
        (AGENCY, {"name": None}, "unconfirmed"),
        (AGENCY, {"name": "www.quillonplumbing.example"}, "unconfirmed"),
        (AGENCY, {}, "unrelated"),
        (AGENCY, PLACE, "unrelated"),
        (f"{AGENCY}<p>90 Tamsin Road. Phone (202) 555-0199</p>", PLACE, "unrelated"),
        (page("Harlow Plumbing"), {}, "unrelated"),
        (page("www.harlow.example"), {}, "unrelated"),
        (page("Bright Pixel Agency", filler=""), {}, "unrelated"),
        (page("quillonplumbing.example: best slots", CASINO), {}, "unrelated"),
        (page("Quillon Plumbing: online casino", CASINO), {}, "unrelated"),
        (page("Account Suspended", filler=""), {}, "unrelated"),
        (page("Quillon Plumbing", CASINO * 9), {}, "unrelated"),
        (
            page("Quillon Plumbing", "<p>By the casino. Book a slot, no deposit.</p>"),
            {},
            "confirmed",
        ),
        (page("Golden Pixel Agency"), {"name": "Golden Plumbing"}, "unrelated"),
        (f"{AGENCY}<p>14 Tamsinford Road</p>", PLACE, "unrelated"),
    ],
    ids=lambda value: str(value)[7:40],
)
def test_a_site_is_judged_by_what_it_shows(html, fields, match, arrived):
    assert judged(html, arrived, **fields).site_match == match


@pytest.mark.parametrize(
    ("html", "listed", "fields"),
    [
        pytest.param(AGENCY, NEW, {"name": "Korvath Holdings"}, id="legal-name"),
        pytest.param(page("Welcome"), OLD, {}, id="name-only-in-a-picture"),
        pytest.param(
            page("水道工事", filler="水のトラブルに対応します。" * 90), OLD, {}, id="script"
        ),
        pytest.param(page("Fast help", "<p>All over Eastmere</p>"), OLD, PLACE, id="town"),
        pytest.param(page("Leaks fixed within hours"), OLD, {}, id="slogan"),
        pytest.param(page("Bright Smiles"), OLD, {"name": "Dr. Ada Quillon"}, id="person"),
    ],
)
def test_a_listed_site_that_does_not_name_the_business_may_still_be_its(html, listed, fields):
    assert judged(html, listed, listed, **fields).site_match == "unconfirmed"


def test_a_site_in_another_script_is_disowned_where_the_listings_phone_rules_it_out():
    assert (
        judged(page("機械工場", filler="機械を製造します。" * 90), **PLACE).site_match
        == "unrelated"
    )


def test_a_stranger_that_is_told_where_visitors_came_from_is_no_host():
    assert judged(AGENCY, f"{NEW}from/quillonplumbing").site_match == "unrelated"


def test_a_reason_quotes_no_contact():
    reason = judged(page("Pixel jo@pixel.example +1 202 555 0199"), NEW).site_match_reason
    assert reason == (
        'it leads to brightpixel.example, which calls itself "Pixel … …"'
        " and shows nothing of the listing"
    )


@given(
    name=st.text(min_size=1, max_size=30), address=st.text(max_size=30), city=st.text(max_size=9)
)
def test_any_listing_gets_a_judgement_with_a_reason(name, address, city):
    assert judged(AGENCY, NEW, name=name, address=address, city=city).site_match_reason


def test_a_strangers_site_gives_nothing_until_the_business_has_it_back(leads_of, web):
    own = page("Quillon Plumbing", "<p>desk@quillon.example</p>")
    stranger = page(
        "Bright Pixel Agency",
        "<p>hi@pixel.example, phone (202) 555-0199</p><a href='https://facebook.com/pixel'>f</a>"
        '<script type="application/ld+json">{"@type": "Store", "address": "1 Pixel Way"}</script>',
    )
    taken = redirect(web.add("pixel.example", {"/": stranger}))
    listing = {
        "name": "Quillon Plumbing",
        "website": web.add("quillon.example", {"/": [own, taken, own]}),
    }
    first, second, third = (
        leads_of(listing, options=RunOptions(refresh=True))[0] for _ in range(3)
    )
    assert pick(second, "site_status", "site_match", "no_email_reason", "score") == (
        *("unrelated", "unrelated", "site_unrelated", 0),
    )
    assert set(pick(second, "email", "phone", "address", "social_links")) == {None}
    for lead in (first, third):
        assert pick(lead, "site_match", "email") == ("confirmed", "desk@quillon.example")


def test_listings_that_share_a_site_are_judged_one_by_one(leads_of, web):
    old = web.add("quillon.example", {"/": page("Bright Pixel", "<p>hi.pixel@gmail.com</p>")})
    owner, former, copied = leads_of(
        {"name": "Bright Pixel", "website": old},
        {"name": "Quillon Plumbing", "website": old, "email": "jo.q@gmail.com"},
        {"name": "Quillon Roofing", "website": old, "email": "hi.pixel@gmail.com"},
    )
    assert pick(owner, "site_match", "email") == ("confirmed", "hi.pixel@gmail.com")
    assert pick(former, "site_match", "email") == ("unrelated", "jo.q@gmail.com")
    assert pick(copied, "site_match", "email") == ("unrelated", None)
    assert owner["organisation_id"] != former["organisation_id"]


@pytest.mark.parametrize(
    ("routes", "crawl", "reason"),
    [
        ({"/contact": "<p>Call in.</p>"}, {}, "none_published"),
        ({"/contact": CannedReply(status=500)}, {}, "contact_page_not_read"),
        ({"/contact": "<p>Call in.</p>"}, {"max_pages": 1}, "contact_page_not_read"),
        ({"/contact": CannedReply("<h1>Access denied</h1>")}, {}, "contact_page_not_read"),
        ({"/": CannedReply(status=406)}, {}, "site_not_read"),
        ({"/": "<frameset><frame src='/gone'>"}, {}, "site_not_read"),
        (
            {"/pipes": "<p>Made by Orlop: <a href='mailto:jo@orlop.example'>Jo</a>"},
            {},
            "third_party_only",
        ),
    ],
)
def test_a_blank_has_its_true_reason(leads_of, web, routes, crawl, reason):
    home = page("Quillon", "<a href='/contact'>Contact</a><a href='/pipes'>Pipes</a>")
    listing = {"name": "Quillon", "website": web.add("quillon.example", {"/": home, **routes})}
    assert pick(leads_of(listing, crawl=crawl)[0], "email", "no_email_reason") == (None, reason)
