"""Every screen, with markup and other schemes wherever a site or a file could put them."""

import json
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from scrape_assets.core.campaign.options import AlertKind
from scrape_assets.operations.alerts.rules import AlertFinding
from scrape_assets.operations.runs import RunStatus
from scrape_assets_tests.background_runs import foreign_run
from scrape_assets_tests.dashboard.browsing import PHONE, labelled

MARKUP = '"><img id=planted src=x onerror=alert(1)>'
# With a word too long for any screen.
TEXT = f"{MARKUP}<script>alert(2)</script>{'w' * 200}"
WEB_URL = "https://tansy.example/a?b=1"
OTHER_URLS = [
    "javascript:alert(3)",
    " JaVa\tScript:alert(4)//https://tansy.example",
    "data:text/html,<script>alert(5)</script>",
    "file:///leads.csv",
    "//tansy.example",
    "/api/session",
    "mailto:a@tansy.example",
    "https://bank.example@tansy.example/",
    "http://",
]
SCREENS = [
    *(f"/campaigns/shops{path}" for path in ("", "/leads", "/leads?lead=0", "/duplicates")),
    *(f"/campaigns/shops{path}" for path in ("/runs", "/runs?run=first")),
    *("/campaigns/wares", "/campaigns/wares/items", "/alerts", "/system/logs"),
]


@pytest.fixture
def _hostile_data(service, add_campaign, publish):
    now, urls = datetime.now(UTC), [*OTHER_URLS, WEB_URL]
    texts = dict.fromkeys(("name", "category", "address", "city", "postcode", "phone"), TEXT)
    times = dict.fromkeys(("first_seen", "last_seen", "fetched_at", "checked_at"), now)
    score = {"run_id": "first", "score": 1, "passed": True, "row_count": 1, "parts": "{}", **times}
    score["quarantined_count"] = 0
    site = {"site": "tansy.example", "method": TEXT, "confidence": 1, "source_url": urls[0]}
    email = {"email": TEXT, "email_status": "unknown", "status_reason": TEXT, **site}
    lead = {"listing_ids": ["a"], "organisation_id": "o", "site_status": "ok", "score": 1}
    lead |= {"tier": "D", "social_links": urls, "contact_form_url": urls[1], **texts, **times}

    add_campaign("shops")
    publish(
        "shops",
        deduplicated_leads=[
            {**lead, "lead_id": str(n), "website": url, "email": TEXT} for n, url in enumerate(urls)
        ],
        raw_listings=[{"listing_id": "a", "source": TEXT, "website": urls[0], **site, **texts}],
        email_candidates=[{"listing_id": "a", "chosen": True, "reason": TEXT, **email}],
        extracted_emails=[{"snippet": f"({TEXT})", **email}],
        extracted_phones=[{"phone": TEXT, "kind": "phone", **site}],
        contact_pages=[
            {"url": url, "role": "home", "status": "dead", "reason": TEXT, **site} for url in urls
        ],
        lead_reviews=[{"lead_id": "0", "other_lead_id": "1", "reason": TEXT}],
        quality_scores=[{"asset": "deduplicated_leads", **score}],
    )
    add_campaign("wares", sources=[{"recipe": "darwin-products", "base_url": "shop.example"}])
    data = json.dumps({"name": TEXT})
    publish(
        "wares",
        catalog_items=[{"item_id": url, "url": url, "data": data, **times} for url in urls],
        catalog_fields=[
            {"position": 0, "name": "name", "type": "text", "filled": 1}
            | {"many": False, "required": True}
        ],
        quarantined_rows=[{"asset": "catalog_items", "reason": TEXT}],
        quality_scores=[{"asset": "catalog_items", **score}],
    )
    with foreign_run(service, "shops", "first"):
        service.runs.add_message("first", TEXT)
        service.runs.end("first", RunStatus.FAILED, error=TEXT)
    service.alerts.note("shops", "first", AlertFinding(AlertKind.CHECK_FAILED, "", TEXT))
    service.log.write("run_failed", TEXT, "shops")


@pytest.mark.usefixtures("_hostile_data")
def test_scraped_text_stays_text_and_fits_a_phone(visit, page, served, tmp_path):
    outward = set()

    def check(screen):
        expect(page.locator("main"), screen).to_contain_text(MARKUP)
        assert page.locator("#planted, main script").count() == 0, screen
        links = page.locator("main a").evaluate_all(
            "all => all.map(a => [a.href, a.target, a.rel])"
        )
        own = (f"{served.url}/campaigns/", f"{served.url}/system")
        outward.update(tuple(each) for each in links if not each[0].startswith(own))
        too_wide = page.locator("html, .dialog-body").evaluate_all(
            "all => all.some(box => box.scrollWidth > box.clientWidth)"
        )
        assert not too_wide, screen

    page.set_viewport_size(PHONE)
    for screen in SCREENS:
        visit(screen)
        check(screen)

    quoted = TEXT.replace('"', '""')
    (tmp_path / "odd.csv").write_text(f'name,website,"{quoted}"\n"{quoted}",{OTHER_URLS[0]},x\n')
    visit("/new")
    labelled(page, "Listings file").set_input_files(tmp_path / "odd.csv")
    expect(page.get_by_role("table")).to_contain_text(MARKUP)
    check("the preview")

    assert outward == {(WEB_URL, "_blank", "noopener noreferrer")}
