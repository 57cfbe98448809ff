"""People and facts from a run to its exports."""

import json

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import redirect
from scrape_assets.service import privacy
from scrape_assets.service.evidence import lead_evidence
from scrape_assets.service.lead_records import LeadQuery
from scrape_assets.service.leads import find_leads
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.leads_for_export import read_rows

ZEPHYR = {"name": "Zephyr Shoes", "city": "Westmere", "address": "9 Ridge Ave"}


def rows(user, *columns, **request):
    return [
        tuple(row[name] for name in columns) for row in read_rows(user.export(**request).batch.path)
    ]


def people(user):
    return user.warehouse.query("SELECT name, email FROM lead_people ORDER BY rank").rows()


def test_the_best_leader_and_the_facts_are_on_the_lead(user, okapi, dns):
    dns.records["okapi.example"] = Records(a=["127.0.0.1"], mx=[(1, "aspmx.l.google.com")])
    (lead,) = user.run(okapi)

    expected = {
        "email": "info@okapi.example",
        "contact_name": "Marta Velloso",
        "contact_first_name": "Marta",
        "contact_last_name": "Velloso",
        "contact_title": "Owner",
        "contact_email": "marta@okapi.example",
        "contact_source_url": okapi["website"] + "team",
        "description": "Rare books.",
        "language": "en",
        "platform": "wordpress",
        "mail_provider": "google",
    }
    assert {name: lead[name] for name in expected} == expected
    assert [each.name for each in lead_evidence(user.store, "co", lead["lead_id"]).people] == [
        *("Marta Velloso", "Ben Tarrow", "Clara Wexmoor")
    ]


def test_a_strangers_site_gives_no_people_and_no_facts(user, okapi, web):
    moved = web.add("zephyrshoes.example", {"/": redirect(okapi["website"])})
    (lead,) = user.run({**ZEPHYR, "website": moved})

    assert (lead["site_status"], lead["contact_name"], lead["platform"]) == (
        "unrelated",
        None,
        None,
    )
    assert people(user) == []


def test_a_row_for_each_person_has_their_own_address(user, okapi):
    user.run(okapi, ZEPHYR)

    assert rows(
        user, "name", "contact_name", "email", "contact_email", "phone", per_person=True
    ) == [
        (
            "Okapi Books",
            "Marta Velloso",
            "marta@okapi.example",
            "marta@okapi.example",
            "+12025550101",
        ),
        (
            "Okapi Books",
            "Ben Tarrow",
            "b.tarrow@okapi.example",
            "b.tarrow@okapi.example",
            "+12025550142",
        ),
        ("Okapi Books", "Clara Wexmoor", "info@okapi.example", "", "+12025550101"),
        ("Zephyr Shoes", "", "", "", ""),
    ]


def test_named_takes_the_contacts_address_and_after_a_bounce_the_next(user, okapi):
    user.run(okapi, ZEPHYR)
    columns = ("Email", "First Name", "Last Name", "Job Title")
    asked = {"email_kind": "named", "preset": "instantly"}

    assert rows(user, *columns, **asked) == [("marta@okapi.example", "Marta", "Velloso", "Owner")]
    page = find_leads(user.store, "co", LeadQuery(email_kind="named"))
    assert [lead.email for lead in page.items] == ["marta@okapi.example"]

    privacy.suppress(user.warehouse, [parse_contact("marta@okapi.example")], bounced=True)
    assert rows(user, *columns, **asked) == [
        ("b.tarrow@okapi.example", "Ben", "Tarrow", "Sales Manager")
    ]
    assert user.lead("Okapi Books")["contact_email"] is None


def test_presets_name_the_contact(user, okapi):
    user.run(okapi)

    for preset, columns in {
        "hubspot": ("First name", "Last name", "Job title"),
        "salesforce": ("First Name", "Last Name", "Title"),
        "pipedrive": ("Person - First name", "Person - Last name", "Person - Job title"),
        "google-contacts": ("First Name", "Last Name", "Organization Title"),
    }.items():
        assert rows(user, *columns, preset=preset) == [("Marta", "Velloso", "Owner")]


def test_salesforce_gets_names_of_states_and_countries(user):
    user.run(
        {**ZEPHYR, "state": "TX"},
        {"name": "Alpen", "state": "Tirol", "country": "AT"},
        offline=True,
    )

    found = rows(user, "State", "Country", preset="salesforce")
    assert sorted(found) == [("Texas", "United States"), ("Tirol", "Austria")]


def test_facts_are_filters_of_the_list_and_the_export(user, okapi):
    booked = {**ZEPHYR, "booking_url": "https://slots.example/zephyr"}
    user.run(okapi, booked)

    for wanted, names in (
        ({"platform": "WordPress", "has_booking": False}, ["Okapi Books"]),
        ({"has_booking": True}, ["Zephyr Shoes"]),
        ({"has_contact": False}, ["Zephyr Shoes"]),
        ({"language": "de"}, []),
        ({"q": "velloso"}, ["Okapi Books"]),
    ):
        assert [name for name, _ in user.exported(**wanted)] == names
        assert [
            lead.name for lead in find_leads(user.store, "co", LeadQuery(**wanted)).items
        ] == names


def test_a_campaign_can_switch_people_off(user, okapi):
    user.run({**okapi, "First name": "Sam", "Last name": "Orrin"})
    (lead,) = user.run_campaign(
        user.store.campaigns.load("co").model_copy(update={"people": False})
    )

    assert (lead["contact_name"], lead["extra"], lead["platform"]) == (None, None, "wordpress")
    for table in ("listing_people", "site_people", "lead_people"):
        assert user.warehouse.query(f"FROM {table}").is_empty()


def outscraper(first, title, verdict):
    return {
        **ZEPHYR,
        "name_for_emails": "Zephyr",
        "place_id": "ChIJ1",
        "company_facebook": "https://www.facebook.com/zephyrshoes.example",
        "full_name": f"{first} Orrin",
        "title": title,
        "email": f"{first.lower()}@zephyr.example",
        "email.emails_validator.status": verdict,
    }


def test_a_files_contacts_each_keep_their_own_address_and_verdict(user):
    given = [outscraper("Sam", "Buyer", "INVALID"), outscraper("Ida", "Owner", "RECEIVING")]
    (lead,) = user.run(*given, offline=True)
    columns = ("full_name", "email", "email.emails_validator.status")
    pairs = [tuple(row[name] for name in columns) for row in reversed(given)]

    assert (lead["contact_name"], lead["contact_email"]) == ("Ida Orrin", "ida@zephyr.example")
    assert lead["social_links"] == ["https://facebook.com/zephyrshoes.example"]
    assert rows(user, *columns, per_person=True) == pairs
    assert rows(user, *columns)[0] in pairs


def test_a_row_may_hold_several_people(user):
    row = {**ZEPHYR, "email_1": "sam@zephyr.example", "email_1_full_name": "Sam Orrin"}
    user.run(
        {**row, "email_2": "ida@zephyr.example", "email_2_full_name": "Ida Rennick"}, offline=True
    )

    assert people(user) == [
        ("Sam Orrin", "sam@zephyr.example"),
        ("Ida Rennick", "ida@zephyr.example"),
    ]


def test_in_apollos_layout_the_companys_place_wins(user):
    row = {
        "First Name": "Sam",
        "Last Name": "Orrin",
        "Title": "CEO",
        "Company": "Zephyr Shoes",
        "Email": "sam@zephyr.example",
        "Mobile Phone": "+1 202 555 0177",
        "City": "Lisbon",
        "State": "Lisboa",
        "Country": "Portugal",
        "Company City": "Westmere",
        "Company Country": "United States",
        "Company Phone": "+1 202 555 0102",
    }
    (lead,) = user.run(row, offline=True)

    assert (lead["city"], lead["state"], lead["country"]) == ("Westmere", None, "US")
    assert (lead["phone"], lead["contact_title"]) == ("+12025550102", "CEO")


def test_the_people_of_an_unlisted_row_stay_with_it(user):
    user.run(outscraper("Sam", "Buyer", ""), offline=True)
    user.run({"name": "Heron Quay"}, offline=True)

    assert people(user) == [("Sam Orrin", "sam@zephyr.example")]


def test_our_own_export_keeps_its_contact(user, okapi):
    user.run(okapi)
    (lead,) = user.run(file=user.export().batch.path.name, slug="again", offline=True)

    assert (lead["email"], lead["contact_email"]) == ("info@okapi.example", "marta@okapi.example")
    assert lead["extra"] is None


def test_a_sources_booking_link_is_kept(user):
    links = [{"link": "https://www.google.com/maps/reserve/x"}, {"link": "https://slots.example/z"}]
    (lead,) = user.run(
        {"input_id": "1", "title": "Zephyr", "reservations": json.dumps(links)}, offline=True
    )

    assert lead["booking_url"] == "https://slots.example/z"


def test_a_files_people_lose_their_control_characters(user):
    person = {
        "First Name": "\x1b[32mMarta\x1b[0m\x00",
        "Last Name": "Velloso",
        "Title": "CEO\u200b",
    }
    (lead,) = user.run({"Company": "Okapi Books", "Email": "marta@okapi.example", **person})

    assert (lead["contact_name"], lead["contact_title"]) == ("Marta Velloso", "CEO")


def test_a_site_that_was_not_read_is_not_known_to_lack_booking(user, okapi, web):
    shell = web.add("app.example", {"/": "<div id='root'></div><script src='/app.js'></script>"})
    user.write(
        {**okapi, "email": ""},
        {"name": "Dead Ltd", "website": "http://gone.example"},
        {"name": "App Ltd", "website": shell, "email": "hello@app.example"},
        {"name": "Offline Ltd"},
        {"name": "Social Ltd", "website": "https://www.facebook.com/socialltd"},
    )
    sources = [{"file": user.folder / "co.csv"}]
    user.run_campaign(
        parse_campaign({"name": "co", "sources": sources, "crawl": {"render": False}})
    )

    listed = find_leads(user.store, "co", LeadQuery(has_booking=False)).items
    exported = [name for name, _ in user.exported(has_booking=False)]
    assert sorted(exported) == ["Offline Ltd", "Okapi Books", "Social Ltd"]
    assert sorted(lead.name for lead in listed) == sorted(exported)
