"""A file of contacts to suppress: a bare list, or any table that has some in its cells."""

import re
from dataclasses import dataclass
from pathlib import Path

from scrape_assets.core.errors import InputError
from scrape_assets.core.status import ContactKind
from scrape_assets.pipeline.erasure.suppression_cells import Cells
from scrape_assets.pipeline.listings.files.limits import errors_naming
from scrape_assets.suppression.contacts import (
    Contact,
    NoCountryError,
    is_shared_domain,
    parse_contact,
)

_EMBEDDED = re.compile(
    r"""(?<![^\s<>"():\[\]{}=])[^\s<>"():\[\]{}=@]++@[\w.-]+|\+[0-9][0-9 ().-]{6,20}[0-9]"""
)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//)\s.*", re.DOTALL)
_SPREADSHEET_TEXT = re.compile(r"""^=?["']+|(?<=[0-9]{6})\.0$""")
_DATE_OR_DECIMAL = re.compile(
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{2}){1,2})"
    r"(?:[ T].*:.*)?|-?[0-9]{1,3}\.[0-9]+|[0-9]{5}-[0-9]{4}"
)
# What is damaged, spelt out or inside a sentence, as opposed to a name or a note.
_NEARLY_AN_ADDRESS = re.compile(
    r"@|[(\[{<] ?at ?[)\]}>]|\sat\s+[\w-]++(?:\.[a-z]{2}|\W+dot\W)", re.IGNORECASE
)
_NEARLY_A_CONTACT = re.compile(
    r"^\+? ?\(?[0-9][0-9 ()./-]{6,}$|^[0-9][.,0-9]*[eE]\+(?:0?9|1[0-4])$"
    r"|[^\W_]{2}\.[a-z]{2,}\b|(?<![\w-])(?:[0-9][ ().-]{0,2}){9,12}[0-9](?![\w:-])"
)


@dataclass(frozen=True, slots=True)
class NamedContacts:
    contacts: list[Contact]
    problems: list[str]
    """Why each cell that resembles a contact was passed over."""


def read_suppression_file(
    path: Path, region: str | None, *, only_emails: bool = False
) -> NamedContacts:
    contacts: list[Contact] = []
    source = Cells(path, region)
    with errors_naming(path):
        cells = dict.fromkeys(cell.strip(" \r\n\ufeff\"'") for cell in source)
    problems = [
        f"{header!r} names senders; rename it if they are meant" for header in source.senders
    ]
    for cell in filter(None, cells):
        text = _SPREADSHEET_TEXT.sub("", _COMMENT.sub("", cell).strip())
        is_like_address = _NEARLY_AN_ADDRESS.search(text)
        if _DATE_OR_DECIMAL.fullmatch(text) or (only_emails and not is_like_address):
            continue
        try:
            contacts += _contacts_in(text, region)
        except NoCountryError as error:
            raise InputError(f"{path}: {error}") from None
        except InputError as error:
            if is_like_address or _NEARLY_A_CONTACT.search(text):
                problems.append(str(error))
    if only_emails:
        contacts = [contact for contact in contacts if contact.kind is ContactKind.EMAIL]
    # A "domain" column beside the addresses must not take every Gmail user with it.
    shared = {contact for contact in contacts if is_shared_domain(contact)}
    problems += sorted(f"{each.value!r} is a domain that many share" for each in shared)
    contacts = [contact for contact in dict.fromkeys(contacts) if contact not in shared]
    if not contacts:
        cause = f" ({problems[0]})" if problems else ""
        raise InputError(f"{path}: holds no email address, domain or phone number{cause}")
    return NamedContacts(contacts, problems)


def _contacts_in(text: str, region: str | None) -> list[Contact]:
    """The cell itself, or else the addresses and numbers in it, or else its list of domains."""
    try:
        return [parse_contact(text, region)]
    except InputError:
        words = text.split()
        are_domains = all("." in word[1:-1] and not word[-1].isdigit() for word in words)
        parts = _EMBEDDED.findall(text) or (words if are_domains else [])
        if not parts:
            raise
    return [parse_contact(part) for part in parts]
