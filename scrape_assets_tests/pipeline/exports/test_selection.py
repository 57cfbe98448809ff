import openpyxl
import pytest

from scrape_assets_tests.leads_for_export import lead, names, read_rows


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ({}, ["Role", "Named", "Social", "Bare"]),
        ({"min_score": 70}, ["Role", "Named"]),
        ({"has_email": True}, ["Role", "Named"]),
        ({"has_email": False}, ["Social", "Bare"]),
        ({"has_phone": True}, ["Bare"]),
        ({"email_kind": "named"}, ["Named"]),
        ({"has_website": False}, ["Named", "Social", "Bare"]),
        ({"categories": ["hair salon", "DENTIST"]}, ["Role", "Bare"]),
        ({"categories": "dentist", "has_email": False}, []),
        ({"is_chain": True}, ["Role"]),
        ({"is_chain": False}, ["Named"]),
        ({"limit": 1}, ["Role"]),
    ],
)
def test_filters(write, selection, expected):
    role = {"email": "info@a.example", "email_kind": "role", "website": "http://a.example/"}
    leads = [
        lead("Role", score=90, **role, category="Dentist", is_chain=True),
        lead("Named", score=70, email="jo@b.example", email_kind="named", is_chain=False),
        lead("Social", score=30, website="https://friendwall.example/c", site_status="social"),
        lead("Bare", score=10, phone="+12025550188", trade="hair_salon"),
    ]
    assert names(write("csv", *leads, **selection)) == expected


def test_fields_are_chosen_in_order_and_may_follow_a_preset(write):
    acme = lead("A", phone="+12025550188", extra={"CID": "7", "other": "x"})
    assert read_rows(write("csv", acme, fields=["cid", "Name", "name"])) == [
        {"CID": "7", "name": "A"}
    ]
    (row,) = read_rows(write("csv", acme, preset="hubspot", fields=["score", "phone"]))
    assert list(row.items())[-2:] == [("score", "50"), ("phone", "+12025550188")]


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("HubSpot", {"Company domain name": "acme.co.uk", "Phone number": "+12025550188"}),
        ("salesforce", {"Company": "Acme", "Last Name": "[not provided]", "Email Opt Out": "0"}),
        ("pipedrive", {"Organization - Address": "7 Lime Walk, Eastmere, 01999"}),
        ("google", {"E-mail 1 - Value": "jo@acme.co.uk", "Phone 1 - Value": "+12025550188"}),
    ],
)
def test_presets_have_their_crms_columns(write, preset, expected):
    place = {"address": "7 Lime Walk, Eastmere", "city": "Eastmere", "postcode": "01999"}
    contacts = {"email": "jo@acme.co.uk", "phone": "+12025550188"}
    acme = lead("Acme", **place, **contacts, website="https://www.acme.co.uk/a")
    (row,) = read_rows(write("csv", acme, preset=preset))
    assert row.items() >= expected.items()
    assert openpyxl.load_workbook(write("xlsx", acme, preset=preset)).sheetnames == ["Leads"]


def test_a_street_named_after_the_town_does_not_stand_for_it(write):
    acme = lead("Acme", address="5 EASTMERE CAUSEWAY", city="EASTMERE", state="CA", country="US")
    (row,) = read_rows(write("csv", acme, preset="pipedrive"))
    assert row["Organization - Address"] == "5 EASTMERE CAUSEWAY, EASTMERE, CA, US"


def test_hubspot_gets_no_shared_host_as_a_domain_and_no_row_without_a_name(write):
    nameless = lead("A", website="https://www.facebook.com/a", phone="+12025550188") | {
        "name": None
    }
    (row,) = read_rows(write("json", nameless, preset="hubspot"))
    assert (row["Company domain name"], row["Company name"]) == (None, "+12025550188")
