import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.errors import InputError
from scrape_assets.service.exports import export_campaign, parse_request
from scrape_assets.service.privacy import suppress
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets.warehouse.database import Warehouse
from scrape_assets_tests.leads_for_export import lead, names, read_rows, store_leads

BRANCHES = [
    lead(name, address=f"{score} Canal St", email="hello@kettle.example", score=score)
    for name, score in (("East", 60), ("West", 70), ("North", 50))
]


@pytest.fixture
def export(warehouse, tmp_path):
    def write(to="leads.csv", campaign="shops", **request):
        return export_campaign(warehouse, campaign, tmp_path / to, parse_request(request))

    return write


def test_some_leads_stay_out_unless_asked_for(warehouse, export):
    store_leads(
        warehouse,
        lead("Open"),
        lead("Closed", closed=True),
        lead("Known", duplicate_of="crm"),
        lead("Refuses", email="a@a.example", no_solicitation=True),
        lead("Same inbox", email="a@a.example", no_solicitation=False),
    )
    result = export()
    assert names(result.batch.path) == ["Open"]
    assert result.batch.left_out == {"closed": 1, "no_solicitation": 2, "duplicates": 1}
    assert names(export(include=["closed", "duplicates"]).batch.path) == ["Closed", "Known", "Open"]


def test_an_email_appears_once_unless_a_row_per_location_is_asked_for(warehouse, export):
    store_leads(warehouse, *BRANCHES, lead("No email"), lead("None either"))
    result = export()
    assert (names(result.batch.path), result.batch.left_out) == (
        ["West", "No email", "None either"],
        {"folded": 2},
    )
    assert export(per_location=True).batch.row_count == 5


@pytest.mark.parametrize(
    "value", ["Jane@mail.acme.example", "acme.example", "shop.example", "+1 202 555 0188"]
)
def test_a_suppressed_contact_is_in_no_later_export(warehouse, export, value):
    contacts = {"email": "jane@mail.acme.example", "website": "https://www.shop.example/"}
    note = "jane@mail.acme.example, shop.example, (202) 555-0188"
    store_leads(
        warehouse,
        lead("Acme", **contacts, phone="+12025550188"),
        lead(
            "Other",
            email="jane@notacme.example",
            extra={"note": note, **dict.fromkeys(note.split(", "), "x")},
        ),
    )
    suppress(warehouse, [parse_contact(value)])
    result = export(per_location=True, include=["closed", "no_solicitation", "duplicates"])
    (row,) = read_rows(result.batch.path)
    assert (row["email"], result.batch.left_out) == ("jane@notacme.example", {"suppressed": 1})
    assert row["note"].count("[suppressed]") == 1
    assert any("[suppressed]" in header for header in row)


def test_a_file_too_long_for_one_import_says_how_to_get_parts(warehouse, export):
    store_leads(warehouse, *(lead(str(number)) for number in range(3001)))
    assert "--new-only --limit 3000" in export(preset="google-contacts").warnings[0]


def test_new_only_gives_what_no_earlier_export_held_whatever_its_filter(warehouse, export):
    store_leads(warehouse, lead("A", score=90), lead("B"), lead("C"))
    export(min_score=80)
    assert names(export(new_only=True, limit=1).batch.path) == ["B"]
    assert names(export(new_only=True).batch.path) == ["C"]
    store_leads(warehouse, lead("A"), lead("B"), lead("C"), lead("D"))
    result = export(new_only=True)
    assert (names(result.batch.path), result.batch.left_out) == (["D"], {"exported_before": 3})


def test_new_only_survives_merges_and_new_ids(warehouse, export):
    place = {"address": "7 Lime Walk", "city": "Eastmere"}
    store_leads(warehouse, lead("A"), lead("B & Co.", **place), lead("C", email="c@c.example"))
    export()
    store_leads(
        warehouse,
        lead("Merged", listing_ids=["listing-new", "listing-A"]),
        lead("b & co", **place),
        lead("Renamed", email="c@c.example"),
        lead("Neighbour", **place),
    )
    assert names(export(new_only=True).batch.path) == ["Neighbour"]


def test_a_folded_branch_is_new_only_to_an_export_per_location(warehouse, export):
    store_leads(warehouse, *BRANCHES)
    export()
    assert export(new_only=True).batch.row_count == 0
    assert names(export(new_only=True, per_location=True).batch.path) == ["East", "North"]


def test_any_campaign_knows_the_same_business_or_email_under_another_id(warehouse, export):
    town = {"city": "Eastmere", "country": "US"}
    store_leads(
        warehouse,
        lead("Cobblegate Shoes Ltd", address="7 Lime Street", phone="+12025550188", **town),
        lead("Tansy", email="tea@tansy.example"),
        lead("Kettle", address="1 Canal St", **town),
        lead("Never exported", address="9 Mill Rd", **town, score=1),
        campaign="earlier",
    )
    export(campaign="earlier", min_score=10)
    store_leads(
        warehouse,
        lead("Cobblegate Shoes", address="7 Lime St", phone="+12025550188", **town),
        lead("Tansy Tea Rooms", email="tea@tansy.example"),
        lead("Kettle", address="902 Ridge Ave", **town),
        lead("Never exported", address="9 Mill Rd", **town),
    )
    assert names(export(any_campaign=True).batch.path) == ["Kettle", "Never exported"]
    assert names(export(new_only=True).batch.path) == ["Cobblegate Shoes", "Tansy Tea Rooms"]


def test_two_new_only_exports_at_once_share_no_lead(warehouse, home, tmp_path):
    store_leads(warehouse, lead("A"), lead("B"))
    request = parse_request({"new_only": True})

    def export_to(name):
        return export_campaign(Warehouse(home), "shops", tmp_path / name, request).batch.row_count

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(export_to, ["a.csv", "b.csv"])) == [0, 2]


def test_an_export_during_a_run_is_tracked_audited_and_published(warehouse, export, published):
    store_leads(warehouse, *BRANCHES)
    with Campaigns(warehouse.home).running("shops"):
        result = export("leads.NDJSON", min_score=55)
    assert published("SELECT export_id, path, format, row_count, run_id FROM lead_exports") == [
        (result.batch.export_id, str(result.batch.path), "jsonl", 1, None)
    ]
    ((details,),) = published("SELECT details FROM audit_log WHERE action = 'export'")
    assert json.loads(details)["left_out"] == {"filtered": 1, "folded": 1}
    assert "@" not in details


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"campaign": "nope"}, "no campaign named 'nope'"),
        ({"campaign": "../x"}, "not a campaign slug"),
        ({"campaign": "unrun"}, "run it first"),
        ({"campaign": "unrun", "to": "input.csv"}, "is the input of unrun"),
        ({"to": "leads.pdf"}, r"end it in \.csv"),
        ({"to": "missing/leads.csv"}, "there is no folder"),
        ({"to": "folder.csv"}, "not a regular file"),
        ({"to": "x" * 250 + ".csv"}, "name too long"),
        ({"to": "x" * 300 + ".csv"}, "name too long"),
        ({"fields": ["emial"]}, "did you mean 'email'"),
        ({"fields": ["zzz"]}, "no field 'zzz': use "),
        ({"preset": "zoho"}, "'zoho' is not one of hubspot"),
        ({"min_score": 101}, "min_score"),
    ],
)
def test_bad_input_names_its_cause_and_counts_as_no_export(
    warehouse, export, tmp_path, arguments, cause
):
    store_leads(warehouse, lead("A"))
    (tmp_path / "folder.csv").mkdir()
    unrun = parse_campaign({"name": "unrun", "sources": [{"file": tmp_path / "input.csv"}]})
    Campaigns(warehouse.home).save(unrun)
    with pytest.raises(InputError, match=cause):
        export(**arguments)
    assert warehouse.query("FROM exported_leads").is_empty()
