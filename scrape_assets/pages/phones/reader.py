"""Gathers a page's links, structured data and text into one record for each phone number."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from scrape_assets.pages.document import MAX_SIGHTINGS, Document
from scrape_assets.pages.markup import BREAK, INLINE
from scrape_assets.pages.phones.in_text import Written, numbers_in
from scrape_assets.pages.phones.labels import Label, label_before
from scrape_assets.pages.phones.numbers import read_number
from scrape_assets.pages.records import Phone, PhoneKind
from scrape_assets.pages.structured import StructuredData

_PHONE_LINK = re.compile(
    r"(tel|callto|sms|fax):|(?:https?://|whatsapp://)(?:wa\.me/|[\w./]{0,20}send/?\?phone=)",
    re.IGNORECASE,
)
_LINK_EXTENSION = re.compile(r"(?:;ext=|[,;pw]+|\s*(?:ext\.?|x)\s*)([0-9]{1,6})#?$", re.IGNORECASE)
_LINK_LABELS = {"fax": Label.FAX, "sms": Label.MOBILE}
_PROPERTIES = {"telephone": Label.PHONE, "faxNumber": Label.FAX}
_CONFIDENCE = {"tel_link": 0.9, "json_ld": 0.9, "microdata": 0.9, "whatsapp": 0.8, "text": 0.6}
_OVERRULED = 0.4
_LAST_DIGITS = 7
_MAX_FAX_ICONS = 50


class _Sighting(NamedTuple):
    written: Written
    method: str
    is_overruled: bool = False
    """It is the target of a link that shows another number."""

    @property
    def confidence(self) -> float:
        if self.is_overruled:
            return _OVERRULED
        is_labelled_text = self.method == "text" and self.written.label is not None
        return _CONFIDENCE[self.method] + 0.2 * is_labelled_text


def read_phones(document: Document, data: StructuredData, region: str | None) -> list[Phone]:
    """The page's numbers, the most trusted first."""
    evidence: dict[str, list[_Sighting]] = {}
    for sighting in (
        *_in_links(document, region),
        *_in_structured_data(document, data, region),
        *(_Sighting(written, "text") for written in numbers_in(document.text, region)),
    ):
        evidence.setdefault(sighting.written.number.e164, []).append(sighting)
    is_in_doubt = any(not any(s.written.label for s in each) for each in evidence.values())
    marked_as_fax = set(_after_fax_icons(document, region)) if is_in_doubt else set()
    phones = [_phone(each, number in marked_as_fax) for number, each in evidence.items()]
    return sorted(phones, key=lambda phone: (phone.kind == "fax", -phone.confidence))


def _in_links(document: Document, region: str | None) -> Iterator[_Sighting]:
    for link in islice(filter(None, map(_PHONE_LINK.match, document.hrefs)), MAX_SIGHTINGS):
        if not (target := _target(link, region)):
            continue
        method = "tel_link" if link[1] else "whatsapp"
        text = document.link_text(document.hrefs[link.string])
        shown = [each.number for each in numbers_in(f"phone {text}", region)]
        # People edit what they see, and leave a theme's or an old number behind it. A text with
        # the target's last digits is the same number, perhaps written for another country.
        last = target.number.e164[-_LAST_DIGITS:]
        is_overruled = bool(shown) and not any(each.e164.endswith(last) for each in shown)
        yield _Sighting(target, method, is_overruled)
        if is_overruled:
            yield _Sighting(Written(shown[0], None), method)


def _target(link: re.Match[str], region: str | None) -> Written | None:
    target = unquote(re.split("[?&]", link.string[link.end() :])[0][:100]).strip("/ ")
    if not link[1]:
        number = read_number(f"+{target}", None)
        return number and Written(number, Label.MOBILE)
    extension = _LINK_EXTENSION.search(target)
    target = target[: extension.start()] if extension else target
    # Authors often leave out the plus, or put one before a national number.
    number = read_number(target, region) or read_number(target.lstrip("+"), region)
    if not number and sum(map(str.isdigit, target)) > 10:
        number = read_number(f"+{target}", None)
    label = _LINK_LABELS.get(link[1].lower())
    return number and Written(number, label, extension[1] if extension else None)


def _in_structured_data(
    document: Document, data: StructuredData, region: str | None
) -> Iterator[_Sighting]:
    for name, label in _PROPERTIES.items():
        nodes = (node for node in data.nodes if not node.is_other_party)
        values = [(text, "json_ld") for node in nodes for text in node.texts(name)]
        values += [(document.value_of(tag)[:200], "microdata") for tag in data.tags_of(name)]
        for value, method in values[:MAX_SIGHTINGS]:
            for written in numbers_in(f"{label.name} {value}", region):
                yield _Sighting(written, method)


def _after_fax_icons(document: Document, region: str | None) -> Iterator[str]:
    """The numbers that only a class name or an image calls a fax."""
    for tag in islice(document.tags_with("fax"), _MAX_FAX_ICONS):
        names = " ".join(tag.attributes.get(each, "") for each in ("class", "src", "alt"))
        if not re.search(r"(?<![a-z])fax", names) or re.search("phone|tel", names):
            continue
        line = document.text_after(tag.start).lstrip(f" {BREAK}{INLINE}").partition(BREAK)[0]
        if label_before(re.split("[0-9]", line)[0]) is None:
            first = islice(numbers_in(f"fax {line[:40]}", region), 1)
            yield from (written.number.e164 for written in first)


def _phone(sightings: list[_Sighting], marked_as_fax: bool) -> Phone:
    best = max(sightings, key=lambda each: each.confidence)
    labels = {each.written.label for each in sightings}
    kind: PhoneKind = "phone"
    if (marked_as_fax or Label.FAX in labels) and not labels & {Label.PHONE, Label.MOBILE}:
        kind = "fax"
    elif best.written.number.is_mobile or (Label.MOBILE in labels and Label.PHONE not in labels):
        kind = "mobile"
    is_confirmed = len({each.method for each in sightings}) > 1
    return Phone(
        number=best.written.number.e164,
        kind=kind,
        confidence=round(best.confidence + 0.05 * is_confirmed, 2),
        method=best.method,
        extension=best.written.extension or sightings[-1].written.extension,
    )
