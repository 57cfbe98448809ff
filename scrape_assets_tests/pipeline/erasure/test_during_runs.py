import json
from datetime import timedelta

import pytest

from scrape_assets.core.campaign.exports import Format
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.listing import RejectedRow
from scrape_assets.core.settings import Settings
from scrape_assets.operations.logs import LogSearch
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.crawl.store import (
    HOME,
    CrawlStore,
    PageCopy,
    PageOutcome,
    SiteRecord,
    pack,
    pages_folder,
)
from scrape_assets.pipeline.erasure.during_runs import apply_retention, scrub
from scrape_assets.pipeline.exports.files import run_file
from scrape_assets.pipeline.run import StageOutput
from scrape_assets.service.exports import export_campaign, parse_request
from scrape_assets.service.supervisor import supervising
from scrape_assets.suppression import suppressions
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets.warehouse.tables.contacts import EXTRACTED_EMAILS, EXTRACTED_PHONES
from scrape_assets.warehouse.tables.leads import DEDUPLICATED_LEADS
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS
from scrape_assets.warehouse.tables.pages import CONTACT_PAGES
from scrape_assets.warehouse.tables.validated import EMAIL_CANDIDATES, VALIDATED_LEADS
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.leads_for_export import NOW, lead, names

JANE = "jane@acme.example"


def mark_forgotten(warehouse, *values):
    with warehouse.transaction() as session:
        suppressions.mark_forgotten(session, [parse_contact(value) for value in values])


def test_without_markers_an_output_is_not_even_read(warehouse):
    with warehouse.transaction() as session:
        suppressions.add(session, [parse_contact(JANE)])
    output = StageOutput(DEDUPLICATED_LEADS.frame([lead("A", email=JANE)]))
    assert scrub(warehouse, output) is output


def test_a_lead_loses_the_contact_and_says_why(warehouse):
    mark_forgotten(warehouse, JANE)
    found = {"email_status": "unknown", "email_source_url": "http://a.example/"}
    rows = DEDUPLICATED_LEADS.frame(
        [
            lead("A", email=JANE, **found, phone="+12025550188"),
            lead("B", email=f"m.{JANE}", **found),
        ]
    )
    candidates = EMAIL_CANDIDATES.frame({"listing_id": "1", "email": e} for e in rows["email"])
    rejected = RejectedRow(f"bad {JANE}", {"to": JANE, "cells": [f"cc {JANE}", 5], JANE: None}, 3)
    output = scrub(
        warehouse,
        StageOutput(rows, {EMAIL_CANDIDATES: candidates}, [rejected], {"n": 1, "s": JANE}),
    )
    assert output.rows.schema == rows.schema
    assert output.rows.to_dicts() == [
        DEDUPLICATED_LEADS.frame(
            [lead("A", phone="+12025550188", no_email_reason="forgotten")]
        ).row(0, named=True),
        rows.row(1, named=True),
    ]
    assert output.side_tables[EMAIL_CANDIDATES]["email"].to_list() == [f"m.{JANE}"]
    assert output.rejected == [
        RejectedRow(
            "bad [forgotten]", {"to": None, "cells": ["cc [forgotten]", 5], "[forgotten]": None}, 3
        )
    ]
    assert output.report == {"n": 1, "s": "[forgotten]"}


def test_snippets_beside_a_forgotten_address_go_since_they_may_show_part_of_it(warehouse):
    mark_forgotten(warehouse, JANE)
    rows = EXTRACTED_EMAILS.frame(
        {"site": site, "email": email, "snippet": snippet}
        for site, email, snippet in [
            ("acme.example", JANE, JANE),
            ("acme.example", "info@acme.example", "info@acme.example or jane@acme.exa"),
            ("beta.example", "bo@beta.example", "Ask bo@beta.example"),
        ]
    )
    assert scrub(warehouse, StageOutput(rows)).rows.select("email", "snippet").rows() == [
        ("info@acme.example", None),
        ("bo@beta.example", "Ask bo@beta.example"),
    ]


def test_a_forgotten_domain_takes_its_pages_and_leaves_its_listing(warehouse):
    mark_forgotten(warehouse, "acme.example")
    site = {"site": "acme.example:8080", "website": "http://www.acme.example:8080/"}
    listing = {"name": "Acme", "source": "acme.example", **site, "other_emails": [JANE]}
    urls = [site["website"], *(f"http://b.example/?to={name}@acme.example" for name in "xy")]
    pages = CONTACT_PAGES.frame(
        {"site": key, "url": url}
        for key, url in zip([site["site"], "b.example", "b.example"], urls, strict=True)
    )
    output = scrub(warehouse, StageOutput(RAW_LISTINGS.frame([listing]), {CONTACT_PAGES: pages}))
    assert output.rows.select(list(listing)).rows() == [("Acme", "[forgotten]", None, None, [])]
    assert output.rows["warnings"].to_list() == [["website forgotten"]]
    assert output.side_tables[CONTACT_PAGES]["url"].to_list() == [
        "http://b.example/?to=[forgotten]"
    ]


def listing(name, **fields):
    seen = {"first_seen": NOW, "last_seen": NOW, "site_status": "ok", "score": 40, "tier": "C"}
    return {"listing_id": name, "source": "osm", "name": name, **seen, **fields}


def store_campaign(warehouse, campaign, listings, leads, **others):
    tables = {RAW_LISTINGS: listings, VALIDATED_LEADS: listings, DEDUPLICATED_LEADS: leads}
    sites = [{"site": each["site"], "url": "http://x/"} for each in listings if "site" in each]
    tables |= {CONTACT_PAGES: sites, EXTRACTED_EMAILS: others.get("emails", [])}
    tables |= {EXTRACTED_PHONES: others.get("phones", [])}
    with warehouse.transaction() as session:
        for table, rows in tables.items():
            session.replace(table, campaign, table.frame(rows))


def store_expired_listings(warehouse, campaign):
    expired = {"source": "google", "expires_at": NOW - timedelta(hours=1)}
    listings = [
        listing("Maps only", **expired, site="maps-only.example"),
        listing("Maps twin", **expired),
        listing("Open twin", licence="ODbL-1.0", site="twin.example"),
        listing("Not yet", expires_at=NOW + timedelta(days=1)),
    ]
    leads = [
        lead("1", listing_ids=["Maps only"]) | {"name": "Maps only"},
        lead("2", listing_ids=["Maps twin", "Open twin"], rating=4.5) | {"name": "Maps twin"},
        lead("3", listing_ids=["Not yet"]) | {"name": "Not yet"},
    ]
    store_campaign(warehouse, campaign, listings, leads)


def test_listings_expire_in_campaigns_that_are_not_running(make_run, warehouse, home, told):
    store_expired_listings(warehouse, "idle")
    run_file(home, "idle", Format.CSV).write_text("Maps only")
    apply_retention(make_run())
    columns = ["lead_id", "name", "listing_ids", "licences", "rating"]
    assert sorted(warehouse.read(DEDUPLICATED_LEADS, "idle", columns).rows()) == [
        ("lead-2", "Open twin", ["Open twin"], ["ODbL-1.0"], None),
        ("lead-3", "Not yet", ["Not yet"], None, None),
    ]
    assert warehouse.read(CONTACT_PAGES, "idle")["site"].to_list() == ["twin.example"]
    assert not places_holding(home.root, "Maps only", "Maps twin", "maps-only")
    assert told[0].startswith("Expired in idle: 2 listings and 0 contacts")
    ((details,),) = warehouse.query("SELECT details FROM audit_log WHERE action = 'expire'").rows()
    assert json.loads(details) == {"listings": 2, "contacts": 0}


def test_listings_expire_while_only_the_dashboard_is_up(warehouse, home):
    store = Store()
    store_expired_listings(warehouse, "idle")
    warehouse.publish()
    with supervising(store):
        wait_for(lambda: store.log.search(LogSearch(q="expired idle")), seconds=10)
    assert not places_holding(home.root, "Maps only", "Maps twin", "maps-only")


def test_another_runs_campaign_is_left_until_it_is_exported(make_run, warehouse, home, tmp_path):
    store_expired_listings(warehouse, "busy")
    with Campaigns(home).running("busy"):
        apply_retention(make_run())
    assert warehouse.read(RAW_LISTINGS, "busy").height == 4
    result = export_campaign(warehouse, "busy", tmp_path / "leads.csv", parse_request({}))
    assert sorted(names(result.batch.path)) == ["Not yet", "Open twin"]


@pytest.mark.parametrize(("days", "expires"), [(30, True), (90, False)])
def test_old_contacts_pages_and_listings_expire(make_run, warehouse, home, days, expires):
    then, url = NOW - timedelta(days=60), "http://acme.example/"
    crawled = {"email": JANE, "email_source_url": url, "site": "acme.example"}
    listed = {"phone": "+12025550188"}
    found = {"site": "acme.example", "fetched_at": then}
    store_campaign(
        warehouse,
        "shops",
        [listing("A", **crawled, **listed), listing("Unseen", last_seen=then)],
        [lead("A", listing_ids=["A"], **crawled, **listed), lead("U", listing_ids=["Unseen"])],
        emails=[{**found, "email": JANE}],
        phones=[{**found, **listed}],
    )
    copy = PageCopy(url, then.timestamp(), "page", "text/html", None, None, pack(JANE.encode()))
    with CrawlStore(pages_folder(home)) as pages:
        pages.save(
            SiteRecord("acme.example", pages={HOME: PageOutcome("ok", copy.read_at)}), {HOME: copy}
        )
        apply_retention(make_run(settings=Settings(keep_contacts_days=days)))
        assert (pages.copy("acme.example", HOME) is None) == expires
    leads = warehouse.read(
        DEDUPLICATED_LEADS, "shops", ["email", "no_email_reason", "phone"]
    ).rows()
    kept = [(JANE, None, "+12025550188"), (None, None, None)]
    assert leads == ([(None, "expired", "+12025550188")] if expires else kept)
    assert warehouse.read(EXTRACTED_EMAILS, "shops").is_empty() == expires
