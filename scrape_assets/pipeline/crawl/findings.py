"""Reads the contacts in stored pages, and removes forgotten ones before a page is stored."""

import json
from dataclasses import asdict, astuple, replace

from scrape_assets.core.status import ThirdParty
from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.page import contacts_without_links
from scrape_assets.pages.records import Business, Contacts, Email, Phone
from scrape_assets.pipeline.crawl.store import PageCopy, SiteRecord, pack
from scrape_assets.suppression.blocklist import Blocklist


def findings_of(copy: PageCopy, *, region: str | None, decode: bool = True) -> Contacts:
    """Extract a stored page's contacts, or load those that were stored in its place."""
    if copy.form == "page":
        document = Document(decode_page(copy.unpack(), copy.content_type), copy.url)
        return contacts_without_links(document, region, decode=decode)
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


def withhold(record: SiteRecord, copies: dict[str, PageCopy | None], forgotten: Blocklist) -> int:
    """Take what is forgotten out of a site that is about to be stored; count the pages changed.

    A page that gives a forgotten contact is kept only as its other findings.
    """
    changed = 0
    for key, page in list(record.pages.items()):
        if forgotten.found_in(record.site) or forgotten.found_in(key):
            del record.pages[key]
            changed += 1
            continue
        cleaned = page._replace(
            final_url=_unless_forgotten(page.final_url, forgotten),
            reason=page.reason and forgotten.redact(page.reason),
        )
        record.pages[key] = cleaned
        copy = copies.get(key)
        if copy:
            copies[key] = _without_forgotten(copy, record.region, forgotten)
        changed += cleaned != page or copies.get(key) != copy
    return changed


def _without_forgotten(copy: PageCopy, region: str | None, forgotten: Blocklist) -> PageCopy | None:
    if forgotten.found_in(copy.url):
        return None
    found = findings_of(copy, region=region)
    body = copy.unpack()
    evidence = (
        # The bytes are what is stored, so a wrongly declared charset must not hide a contact.
        *{decode_page(body, copy.content_type), body.decode(errors="replace")},
        *(email.address for email in found.emails),
        *(phone.number for phone in found.phones),
    )
    if not any(map(forgotten.found_in, evidence)):
        return copy
    return with_findings_only(copy, _other_findings(found, forgotten))


def _other_findings(found: Contacts, forgotten: Blocklist) -> Contacts:
    details = " ".join(map(str, astuple(found.business))) if found.business else ""
    return replace(
        found,
        emails=[replace(e, snippet="") for e in found.emails if not forgotten.found_in(e.address)],
        phones=[phone for phone in found.phones if not forgotten.found_in(phone.number)],
        social_links=[link for link in found.social_links if not forgotten.found_in(link)],
        title=_unless_forgotten(found.title, forgotten),
        business=None if forgotten.found_in(details) else found.business,
    )


def _unless_forgotten(text: str | None, forgotten: Blocklist) -> str | None:
    return None if text and forgotten.found_in(text) else text
