"""Reads the contacts in stored pages."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from pydantic import TypeAdapter

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import ThirdParty
from scrape_assets.core.urls import ascii_host, company_domain, registered_domain
from scrape_assets.pages.closing import Closing
from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.profile import Profile
from scrape_assets.pages.records import Business, Contacts, Email, Phone
from scrape_assets.pages.self_description import SelfDescription, main_text
from scrape_assets.pipeline.crawl.readings import Findings, ReadingOptions, kept_reading, read_page
from scrape_assets.pipeline.crawl.store import PageCopy, Role, pack

_PRESENTED = 0.6
_PROFILE = TypeAdapter(Profile)


def document_of(copy: PageCopy, body: bytes) -> Document:
    return Document(decode_page(body, copy.content_type), copy.url)


def text_of(copy: PageCopy) -> str:
    return main_text(document_of(copy, copy.unpack())) if copy.form == "page" else ""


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
    profile = _PROFILE.validate_python(fields.pop("profile", {}))
    found = Contacts(**fields)
    titles = filter(None, (found.title, found.business.name if found.business else None))
    return found, SelfDescription(titles=tuple(titles), closings=closings, profile=profile)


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
    copy: PageCopy, findings: Contacts, closings: Sequence[Closing], profile: Profile
) -> PageCopy:
    fields = {**asdict(findings), "closings": closings, "profile": asdict(profile)}
    packed = pack(json.dumps(fields).encode())
    return PageCopy(copy.url, copy.read_at, "findings", "application/json", None, None, packed)
