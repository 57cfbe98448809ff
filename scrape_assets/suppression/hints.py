"""A quick first look for known contacts, so that few lines need be read in full."""

from collections.abc import Iterable
from string import ascii_lowercase, digits

import polars as pl

from scrape_assets.core.status import ContactKind
from scrape_assets.core.urls import unicode_host
from scrape_assets.suppression.blocklist import mailbox_of
from scrape_assets.suppression.contacts import Contact

_IGNORED = bytes(set(range(256)).difference(f"{ascii_lowercase}{digits}\n".encode()))
_LAST_DIGITS = 6


def hints_of(contacts: Iterable[Contact]) -> list[str]:
    """Every spelling of each contact holds one of these, once it is reduced."""
    hints = set()
    for contact in contacts:
        local, _, host = mailbox_of(contact.value).rpartition("@")
        if contact.kind is ContactKind.PHONE:
            hints.add(contact.value[-_LAST_DIGITS:])
        elif host == "gmail.com":
            hints.add(local)
        else:
            # One label, since a dot may be spelt out.
            label = max(host.split(".")[:-1], key=len, default="")
            hints.update([label, unicode_host(label)])
    return list(map(_reduced, hints))


def hinted_lines(texts: pl.Series, hints: list[str]) -> pl.Series:
    text = texts.str.join("\n").item()
    is_hinted = pl.Series(_reduced(text).split("\n")).str.contains_any(hints)
    return pl.Series(text.split("\n")).filter(is_hinted)


def _reduced(text: str) -> str:
    """Only its line breaks, digits and ASCII letters, in lower case."""
    return text.encode().lower().translate(None, _IGNORED).decode()
