"""What extraction finds in a stored copy, whether that is a page or only its earlier findings."""

import json
from dataclasses import asdict

from scrape_assets.core.status import ThirdParty
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.page import contacts_without_links
from scrape_assets.pages.records import Business, Contacts, Email, Phone
from scrape_assets.pipeline.crawl.store import PageCopy, pack


def findings_of(copy: PageCopy, *, region: str | None, decode: bool = True) -> Contacts:
    if copy.form == "page":
        html = decode_page(copy.unpack(), copy.content_type)
        return contacts_without_links(html, url=copy.url, region=region, decode=decode)
    fields = json.loads(copy.unpack())
    for email in fields["emails"]:
        email["third_party"] = email["third_party"] and ThirdParty(email["third_party"])
    fields["emails"] = [Email(**email) for email in fields["emails"]]
    fields["phones"] = [Phone(**phone) for phone in fields["phones"]]
    fields["business"] = fields["business"] and Business(**fields["business"])
    return Contacts(**fields)


def with_findings_only(copy: PageCopy, findings: Contacts) -> PageCopy:
    packed = pack(json.dumps(asdict(findings)).encode())
    return PageCopy(copy.url, copy.read_at, "findings", "application/json", None, None, packed)
