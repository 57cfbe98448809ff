"""Runs every email decoder on a page, and merges their finds into one record per address."""

import re
from collections.abc import Iterable, Iterator

from scrape_assets.core.status import ThirdParty
from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.attributes import attribute_addresses
from scrape_assets.pages.emails.encodings import rot13
from scrape_assets.pages.emails.lookalikes import is_lookalike, is_placeholder_mailbox
from scrape_assets.pages.emails.masks import style_addresses
from scrape_assets.pages.emails.ownership import third_party
from scrape_assets.pages.emails.scripts import script_addresses
from scrape_assets.pages.emails.sighting import Method, Sighting, sighting_at
from scrape_assets.pages.emails.spelling import EMAIL_LABEL
from scrape_assets.pages.emails.syntax import ROLES, has_known_ending, normalise, recipients
from scrape_assets.pages.emails.visible import visible_addresses
from scrape_assets.pages.markup import BREAK, readable, unescape
from scrape_assets.pages.notices import Notice, has_notice
from scrape_assets.pages.records import Email
from scrape_assets.pages.structured import StructuredData

MAX_EMAILS = 1_000

_SNIPPET_BEFORE, _SNIPPET_AFTER = 80, 120
_NOTICE_LINES = 2
_MAX_EVIDENCE = 5
_ROT13_ENDINGS = (".pbz", ".bet", ".arg", ".qr", ".hx", ".ay", ".pu", ".rqh", ".vasb")
_REVERSED_STARTS = ("moc.", "gro.", "ten.", "ku.oc.", "ua.moc.")
_REMOVE_ME = re.compile(r"[._-]?(?:no-?spam|remove-?(?:this|me))(?:[._-](?=\w)|(?=[@.]))")


def read_emails(
    document: Document, data: StructuredData, notice: Notice, *, decode: bool
) -> list[Email]:
    """The page's addresses, the most trusted first."""
    stated = [
        *_structured_addresses(document, data),
        *attribute_addresses(document),
        *script_addresses(document),
        *style_addresses(document),
    ]
    known = {each.address.lower() for each in stated if each.method is not Method.EMBEDDED_JSON}
    evidence: dict[str, list[Sighting]] = {}
    for sighting in _valid_sightings([*stated, *visible_addresses(document, known)], document):
        if decode or not sighting.method.is_disguise:
            evidence.setdefault(sighting.address, []).append(sighting)
    emails = [
        _email(sightings[:_MAX_EVIDENCE], document, notice)
        for sightings in list(evidence.values())[:MAX_EMAILS]
    ]
    return sorted(emails, key=lambda email: -email.confidence)


def _structured_addresses(document: Document, data: StructuredData) -> Iterator[Sighting]:
    for node in data.nodes:
        for value in node.texts("email"):
            party = ThirdParty.AUTHOR if node.is_other_party else None
            for address in recipients(readable(unescape(value))):
                yield Sighting(address, Method.JSON_LD, node.text("name") or "", "", party)
    for tag in data.tags_of("email"):
        value = tag.attributes.get("href") or readable(document.value_of(tag))
        if normalise(address := value.partition("?")[0].removeprefix("mailto:")):
            yield sighting_at(document, tag.start, address, Method.MICRODATA)


def _valid_sightings(sightings: Iterable[Sighting], document: Document) -> Iterator[Sighting]:
    """The sightings that are real addresses, normalised."""
    for sighting in sightings:
        written, method = _deciphered(sighting, document)
        address = normalise(written)
        if address and not is_lookalike(address, document):
            yield sighting._replace(address=address, method=method)


def _deciphered(sighting: Sighting, document: Document) -> tuple[str, Method]:
    """Undo the disguises that still look like an address: NOSPAM, ROT13 and reversal."""
    address = sighting.address.lower()
    local, _, domain = address.rpartition("@")
    if (bare := _REMOVE_ME.sub("", address)) != address and not bare.startswith("@"):
        return bare, Method.DECOY
    if document.is_own(domain):
        return address, sighting.method
    is_real = has_known_ending(domain)
    if (
        document.is_own(rot13(domain))
        or (len(local) > len("hi") and rot13(local) in ROLES)
        or (not is_real and domain.endswith(_ROT13_ENDINGS))
    ):
        return rot13(address), Method.ROT13
    if document.is_own(local[::-1]) or (
        not is_real and (local.startswith(_REVERSED_STARTS) or document.has_reversed_text)
    ):
        return address[::-1], Method.REVERSED
    return address, sighting.method


def _email(sightings: list[Sighting], document: Document, notice: Notice) -> Email:
    best = max(sightings, key=lambda each: each.confidence)
    local, _, domain = best.address.rpartition("@")
    is_own = document.is_own(domain)
    party = next(filter(None, (third_party(each, document) for each in sightings)), None)
    confidence = (
        best.confidence
        + 0.1 * is_own
        + 0.03 * any(EMAIL_LABEL.search(each.before[-40:]) for each in sightings)
        + 0.02 * (len({each.method for each in sightings}) > 1)
    )
    if party or is_placeholder_mailbox(local):
        confidence *= 0.4
    is_refused = notice is Notice.GENERAL or any(map(_has_notice_beside, sightings))
    shown = next((each for each in sightings if each.after), best)
    return Email(
        address=best.address,
        method=best.method.label,
        confidence=round(confidence, 2),
        snippet=_snippet(shown),
        third_party=party,
        no_solicitation=is_refused,
    )


def _has_notice_beside(sighting: Sighting) -> bool:
    """Whether a notice stands on the address's line, or on a near one that has no address."""
    *above, start = sighting.before.split(BREAK)
    end, *below = sighting.after.split(BREAK)
    near = [*above[-_NOTICE_LINES:], *below[:_NOTICE_LINES]]
    lines = [start + end, *(line for line in near if "@" not in readable(line))]
    return has_notice(BREAK.join(lines).lower())


def _snippet(sighting: Sighting) -> str:
    before, after = sighting.before, sighting.after[:_SNIPPET_AFTER]
    if len(before) > _SNIPPET_BEFORE:
        before = re.sub(r"^\w{1,20}", "", before[-_SNIPPET_BEFORE:])
    if not after:
        after = f" {sighting.address}"
    elif sighting.method.is_disguise or sighting.address not in readable(after).lower():
        before += f" [{sighting.address}] "
    return readable(before + after)
