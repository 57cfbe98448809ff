"""Extracts one page's contacts: emails, phones, links, social profiles and business details."""

import re
from dataclasses import replace
from itertools import islice

from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.reader import read_emails
from scrape_assets.pages.links import contact_links
from scrape_assets.pages.notices import Notice, page_notice
from scrape_assets.pages.phones.reader import read_phones
from scrape_assets.pages.phones.region import known_region, region_of
from scrape_assets.pages.records import Contacts
from scrape_assets.pages.social import social_profiles
from scrape_assets.pages.structured import StructuredData

_MAX_FORMS = 20
_FORM_REACH = 15_000
_OTHER_PURPOSE = re.compile(r"comments?[-_]?(?:form|post)|review|search|cart|checkout|guestbook")
_NOT_A_MESSAGE = re.compile(r"captcha|honeypot|ak_hp|display:\s*none")
_REPLY_FIELD = re.compile(r"mail|courriel|correo|phone|telefo|type=.?tel")
_HOSTED_FORM = re.compile(
    r"docs\.google\.com/forms|forms\.office\.com|jotform\.|typeform\.com|wufoo\.com|tally\.so"
    r"|formstack\.com|cognitoforms\.com|123formbuilder|forms\.zoho|hsforms\.|/widget/form/"
)


def extract_contacts(
    html: bytes | str, *, url: str, region: str | None = None, decode: bool = True
) -> Contacts:
    """Read the contacts that the page at `url` publishes. No content makes this raise.

    `region` is the country (such as `"GB"`) whose phone numbers need no country code; without it
    the page's own signs decide. With `decode=False`, disguised addresses are left alone.
    """
    document = Document(html, url)
    contacts = contacts_without_links(document, StructuredData(document), region, decode=decode)
    return replace(contacts, links=contact_links(document))


def contacts_without_links(
    document: Document, data: StructuredData, region: str | None, *, decode: bool
) -> Contacts:
    """A quarter cheaper than `extract_contacts`, for callers that follow no links."""
    business = data.business()
    notice = page_notice(document)
    emails = read_emails(document, data, notice, decode=decode)
    if notice is Notice.BESIDE and not any(email.no_solicitation for email in emails):
        # A notice that is next to no address applies to all of them.
        notice = Notice.GENERAL
        emails = [replace(email, no_solicitation=True) for email in emails]
    return Contacts(
        emails=emails,
        phones=read_phones(document, data, known_region(region) or region_of(document, business)),
        links=[],
        social_links=social_profiles([*document.hrefs, *data.same_as()]),
        has_contact_form=_has_contact_form(document),
        no_solicitation=notice is Notice.GENERAL,
        title=document.title,
        business=business,
    )


def _has_contact_form(document: Document) -> bool:
    """A message box with a field for the reply, or an embedded form service."""
    for box in document.raw_elements("textarea")[:_MAX_FORMS]:
        if _NOT_A_MESSAGE.search(box.attributes):
            continue
        before = document.markup[max(box.start - _FORM_REACH, 0) : box.start].lower()
        after = document.markup[box.start : box.start + _FORM_REACH].lower()
        form = before[max(before.rfind("<form"), 0) :] + after.partition("</form")[0]
        if _REPLY_FIELD.search(form) and not _OTHER_PURPOSE.search(form.partition(">")[0]):
            return True
    frames = islice(document.tags_with("<iframe"), _MAX_FORMS)
    return any(_HOSTED_FORM.search(" ".join(frame.attributes.values())) for frame in frames)
