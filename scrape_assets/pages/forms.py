"""Tells whether a page has a form for writing to the business."""

import re
from itertools import islice

from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import tags_with

_MAX_CANDIDATES = 20
_REACH = 15_000
_OTHER_PURPOSE = re.compile(r"comments?[-_]?(?:form|post)|review|search|cart|checkout|guestbook")
_NOT_A_MESSAGE = re.compile(r"captcha|honeypot|ak_hp|display:\s*none")
_REPLY_FIELD = re.compile(r"mail|courriel|correo|phone|telefo|type=.?tel")
_HOSTED_FORM = re.compile(
    r"docs\.google\.com/forms|forms\.office\.com|jotform\.|typeform\.com|wufoo\.com|tally\.so"
    r"|formstack\.com|cognitoforms\.com|123formbuilder|forms\.zoho|hsforms\.|/widget/form/"
)


def has_contact_form(document: Document) -> bool:
    """A message box with a field for the reply, or an embedded form service."""
    for box in document.raw_elements("textarea")[:_MAX_CANDIDATES]:
        if _NOT_A_MESSAGE.search(box.attributes):
            continue
        before = document.markup[max(box.start - _REACH, 0) : box.start].lower()
        after = document.markup[box.start : box.start + _REACH].lower()
        form = before[max(before.rfind("<form"), 0) :] + after.partition("</form")[0]
        if _REPLY_FIELD.search(form) and not _OTHER_PURPOSE.search(form.partition(">")[0]):
            return True
    frames = islice(tags_with(document.markup, "<iframe"), _MAX_CANDIDATES)
    return any(_HOSTED_FORM.search(" ".join(frame.attributes.values())) for frame in frames)
