import json

import pytest

from scrape_assets.core.status import ThirdParty
from scrape_assets.pipeline.crawl.findings import findings_of, with_findings_only
from scrape_assets.pipeline.crawl.readings import ReadingOptions
from scrape_assets.pipeline.crawl.store import HOME, PageCopy, PageOutcome, SiteRecord, pack
from scrape_assets.pipeline.crawl.withholding import withhold
from scrape_assets.suppression.contacts import blocklist_of, parse_contact

# As format 1 of the data folder stores them.
STORED = """{"emails": [
    {"address": "jo@acme.example", "method": "text", "confidence": 0.85, "snippet": "",
     "third_party": null, "no_solicitation": false},
    {"address": "hi@pixels.example", "method": "mailto", "confidence": 0.34, "snippet": "",
     "third_party": "designer", "no_solicitation": false}],
    "phones": [], "links": [], "social_links": [], "has_contact_form": false,
    "no_solicitation": false, "title": "Acme", "business": null}"""


def stored(form, content_type, body):
    return PageCopy("https://acme.example/", 0.0, form, content_type, None, None, pack(body))


def test_stored_findings_load_and_are_written_back_unchanged():
    copy = stored("findings", "application/json", STORED.encode())
    found, about = findings_of(copy, ReadingOptions(None))
    assert found.emails[0].third_party is None
    assert found.emails[1].third_party is ThirdParty.DESIGNER
    written = json.loads(with_findings_only(copy, found, about.closings, about.profile).unpack())
    assert {key: written[key] for key in json.loads(STORED)} == json.loads(STORED)


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        ("utf-8", "utf-8"),
        ("cp1252", "latin1"),
        ("utf-16", ""),
        ("utf-8", "latin1"),
        ("utf-8", "utf-16"),
    ],
)
def test_a_page_with_a_forgotten_address_is_not_kept_whatever_its_charset(encoding, declared):
    body = "<p>Write to zoë@acme.example</p>".encode(encoding)
    copies = {HOME: stored("page", f"text/html; charset={declared}", body)}
    record = SiteRecord("acme.example", pages={HOME: PageOutcome("ok", 0.0)})
    assert withhold(record, copies, blocklist_of([parse_contact("zoë@acme.example")])) == 1
    assert copies[HOME].form == "findings"
    assert findings_of(copies[HOME], ReadingOptions(None))[0].emails == []
