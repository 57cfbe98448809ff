"""Takes forgotten contacts and people out of a site's pages before they are stored."""

import re
from collections.abc import Callable, Mapping
from dataclasses import astuple, replace

from scrape_assets.core.status import ContactKind
from scrape_assets.pages.closing import closing_sentences
from scrape_assets.pages.markup import decode_page
from scrape_assets.pages.people.roster import NamingPage, roster
from scrape_assets.pages.profile import Profile
from scrape_assets.pages.records import Contacts
from scrape_assets.pipeline.crawl.findings import document_of, findings_of, with_findings_only
from scrape_assets.pipeline.crawl.readings import Findings, ReadingOptions
from scrape_assets.pipeline.crawl.store import HOME, PageCopy, SiteRecord
from scrape_assets.suppression.blocklist import Blocklist
from scrape_assets.suppression.people import names_person, person_markers

_MAY_HOLD_CONTACT = re.compile(r"@|\w\.\w|\bat\b|(?:\d\D{0,2}){7}", re.IGNORECASE)
_Test = Callable[[str], bool]


def withhold(record: SiteRecord, copies: dict[str, PageCopy | None], forgotten: Blocklist) -> int:
    """Take what is forgotten out of a site that is about to be stored; count the pages changed.

    A page that gives a forgotten contact or person is kept only as its other findings.
    """
    read = {
        key: findings_of(copy, ReadingOptions(record.region, is_front=key == HOME or not page.rank))
        for key, page in record.pages.items()
        if (copy := copies.get(key))
    }
    forgotten = _with_their_people(forgotten, record.site, read)

    def is_forgotten(text: str) -> bool:
        return forgotten.found_in(text) or names_person(forgotten, record.site, text)

    changed = 0
    for key, page in list(record.pages.items()):
        if forgotten.found_in(record.site) or forgotten.found_in(key):
            del record.pages[key]
            changed += 1
            continue
        cleaned = page._replace(
            final_url=_unless(page.final_url, forgotten.found_in),
            reason=page.reason and forgotten.redact(page.reason),
        )
        record.pages[key] = cleaned
        if copy := copies.get(key):
            is_gone = forgotten.found_in(copy.url)
            copies[key] = None if is_gone else _without_forgotten(copy, read[key], is_forgotten)
        changed += cleaned != page or copies.get(key) != copy
    return changed


def _with_their_people(forgotten: Blocklist, site: str, read: Mapping[str, Findings]) -> Blocklist:
    """An address may have been forgotten before any page showed whose it is."""
    pages = [NamingPage(key, found, about.profile) for key, (found, about) in read.items()]
    owners = (p for p in roster(pages) if p.email and forgotten.found_in(p.email.address))
    markers = {each for p in owners for each in person_markers(p.best.mention.name, [site])}
    if not markers:
        return forgotten
    known = forgotten.markers.get(ContactKind.PERSON, frozenset())
    return Blocklist({**forgotten.markers, ContactKind.PERSON: known | markers})


def _without_forgotten(copy: PageCopy, findings: Findings, is_forgotten: _Test) -> PageCopy:
    found, about = findings
    body = copy.unpack()
    evidence = (
        # The bytes are what is stored, so a wrongly declared charset must not hide a contact.
        *{decode_page(body, copy.content_type), body.decode(errors="replace")},
        *(email.address for email in found.emails),
        *(phone.number for phone in found.phones),
        *(mention.name for mention in about.profile.people),
    )
    if not any(map(is_forgotten, evidence)):
        return copy
    # A sentence with a sign of a contact may hold the forgotten one in disguise.
    said = about.closings or (
        closing_sentences(document_of(copy, body)) if copy.form == "page" else ()
    )
    closings = [
        each
        for each in said
        if not (_MAY_HOLD_CONTACT.search(each.sentence) or is_forgotten(each.sentence))
    ]
    others = _other_contacts(found, is_forgotten)
    return with_findings_only(copy, others, closings, _other_facts(about.profile, is_forgotten))


def _other_contacts(found: Contacts, is_forgotten: _Test) -> Contacts:
    details = " ".join(map(str, astuple(found.business))) if found.business else ""
    return replace(
        found,
        emails=[replace(e, snippet="") for e in found.emails if not is_forgotten(e.address)],
        phones=[phone for phone in found.phones if not is_forgotten(phone.number)],
        social_links=[link for link in found.social_links if not is_forgotten(link)],
        title=_unless(found.title, is_forgotten),
        business=None if is_forgotten(details) else found.business,
    )


def _other_facts(profile: Profile, is_forgotten: _Test) -> Profile:
    people = (
        replace(each, snippet="", phone=_unless(each.phone, is_forgotten))
        for each in profile.people
        if not any(map(is_forgotten, filter(None, (each.name, each.title, each.firm))))
    )
    description = _unless(profile.description, is_forgotten)
    return replace(
        profile,
        people=tuple(people),
        description=_unless(description, lambda text: bool(_MAY_HOLD_CONTACT.search(text))),
        booking=None if profile.booking and is_forgotten(profile.booking.url) else profile.booking,
        legal_names=tuple(name for name in profile.legal_names if not is_forgotten(name)),
    )


def _unless(text: str | None, is_forgotten: _Test) -> str | None:
    return None if text and is_forgotten(text) else text
