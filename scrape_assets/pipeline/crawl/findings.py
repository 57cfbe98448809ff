"""Reads the contacts in stored pages, and removes forgotten ones before a page is stored."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, astuple, replace

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import ThirdParty
from scrape_assets.core.urls import ascii_host, company_domain, registered_domain
from scrape_assets.pages.closing import Closing, closing_sentences
from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.records import Business, Contacts, Email, Phone
from scrape_assets.pages.self_description import SelfDescription
from scrape_assets.pipeline.crawl.readings import Findings, ReadingOptions, kept_reading, read_page
from scrape_assets.pipeline.crawl.store import HOME, PageCopy, Role, SiteRecord, pack
from scrape_assets.suppression.blocklist import Blocklist

_PRESENTED = 0.6
_MAY_HOLD_CONTACT = re.compile(r"@|\w\.\w|\bat\b|(?:\d\D{0,2}){7}", re.IGNORECASE)


def document_of(copy: PageCopy, body: bytes) -> Document:
    return Document(decode_page(body, copy.content_type), copy.url)


def findings_of(copy: PageCopy, options: ReadingOptions) -> Findings:
    """Extract what a stored page says, or load what was stored with it or in its place."""
    if kept := kept_reading(copy, options):
        return kept
    body = copy.unpack()
    if copy.form == "page":
        return read_page(document_of(copy, body), body, options)
    fields = json.loads(body)
    for email in fields["emails"]:
        email["third_party"] = email["third_party"] and ThirdParty(email["third_party"])
    fields["emails"] = [Email(**email) for email in fields["emails"]]
    fields["phones"] = [Phone(**phone) for phone in fields["phones"]]
    fields["business"] = fields["business"] and Business(**fields["business"])
    closings = tuple(Closing(*each) for each in fields.pop("closings", ()))
    found = Contacts(**fields)
    titles = filter(None, (found.title, found.business.name if found.business else None))
    return found, SelfDescription(titles=tuple(titles), closings=closings)


def shows_address(emails: Sequence[Email], url: str, role: Role) -> bool:
    """Whether a page gives an address that may be the business's, so that a search can end.

    On an ordinary page, one at another firm's domain is as likely a supplier's or a partner's.
    """
    return any(
        not email.third_party
        and email.confidence >= _PRESENTED
        and (role != "menu" or not is_at_other_firm(email.address, url))
        for email in emails
    )


def is_at_other_firm(address: str, url: str) -> bool:
    domain = ascii_host(address.rpartition("@")[2])
    return registered_domain(domain) != company_domain(url) and not is_freemail(domain)


def with_findings_only(
    copy: PageCopy, findings: Contacts, closings: Sequence[Closing] = ()
) -> PageCopy:
    packed = pack(json.dumps({**asdict(findings), "closings": closings}).encode())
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
            options = ReadingOptions(record.region, with_closings=key == HOME or not page.rank)
            copies[key] = _without_forgotten(copy, options, forgotten)
        changed += cleaned != page or copies.get(key) != copy
    return changed


def _without_forgotten(
    copy: PageCopy, options: ReadingOptions, forgotten: Blocklist
) -> PageCopy | None:
    if forgotten.found_in(copy.url):
        return None
    found, about = findings_of(copy, options)
    body = copy.unpack()
    evidence = (
        # The bytes are what is stored, so a wrongly declared charset must not hide a contact.
        *{decode_page(body, copy.content_type), body.decode(errors="replace")},
        *(email.address for email in found.emails),
        *(phone.number for phone in found.phones),
    )
    if not any(map(forgotten.found_in, evidence)):
        return copy
    # A sentence with a sign of a contact may hold the forgotten one in disguise.
    said = about.closings or (
        closing_sentences(document_of(copy, body)) if copy.form == "page" else ()
    )
    closings = [each for each in said if not _MAY_HOLD_CONTACT.search(each.sentence)]
    return with_findings_only(copy, _other_findings(found, forgotten), closings)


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
