"""Recognises contacts by their hashes, so that a forgotten one need not be kept to be kept out."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from scrape_assets.core.status import ContactKind
from scrape_assets.core.urls import unicode_host
from scrape_assets.suppression.mentions import mentions

REDACTED = "[forgotten]"
FORMAT_1 = "1:"
_GMAIL = ("gmail.com", "googlemail.com")
_ONLY_CONTACT = re.compile(r"\s*(?:mailto:|tel:|\w+://)?\0(?:[:/?#]\S*)?\s*")


def marker(kind: str, value: str) -> str:
    """The stored hash of a value in its normal form. Changing it would revive every contact."""
    # The prefix keeps markers from joining with the plain SHA-256 lists that advertisers trade.
    text = f"scrape-assets:{kind}:{value}"
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def mailbox_of(address: str) -> str:
    """The address without its plus tag and, at Gmail, without the dots that it ignores."""
    local, _, host = address.rpartition("@")
    local = local.partition("+")[0] or local
    return f"{local.replace('.', '')}@gmail.com" if host in _GMAIL else f"{local}@{host}"


def markers_of(kind: ContactKind, value: str) -> list[str]:
    """The value's marker, then its mailbox's and the one that format 1 stored, if they differ.

    Format 1 spelt hosts by IDNA 2003, which turns ß into ss. A forgotten value cannot be hashed
    anew, so those markers are kept under a prefix that no newer one has.
    """
    markers = [marker(kind, value)]
    if kind is ContactKind.EMAIL and (mailbox := mailbox_of(value)) != value:
        markers.append(marker(kind, mailbox))
    if "xn--" in value or not value.isascii():
        local, at, host = value.rpartition("@")
        old_host = unicode_host(host)
        with suppress(UnicodeError):
            old_host = old_host.encode("idna").decode()
        if old_host != host:
            markers.append(FORMAT_1 + marker(kind, local + at + old_host))
    return markers


@dataclass(frozen=True, slots=True)
class Blocklist:
    markers: Mapping[ContactKind, frozenset[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.markers)

    def found_in(self, text: str) -> bool:
        """Whether `text`, be it an address, a number, a URL or prose, holds a listed contact."""
        return next(self._spans(text), None) is not None

    def redact(self, text: str, replacement: str = REDACTED) -> str:
        kept, position = [], 0
        for start, end in sorted(self._spans(text)):
            if start >= position:
                kept += [text[position:start], replacement]
            position = max(position, end)
        return "".join([*kept, text[position:]])

    def remainder(self, value: str, replacement: str = REDACTED) -> str | None:
        """A field without its listed contacts, or None if it was nothing but one."""
        if not self.found_in(value):
            return value
        if _ONLY_CONTACT.fullmatch(self.redact(value, "\0")):
            return None
        return self.redact(value, replacement)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for kind, markers in self.markers.items():
            last_end = None
            for start, end, value in mentions(text, kind):
                if end != last_end and not markers.isdisjoint(markers_of(kind, value)):
                    last_end = end
                    yield start, end
