"""Finds the columns of a file that are about a person and not about the business."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scrape_assets.pipeline.listings.files.vocabulary import header_key, meaning_of

_HEADERS = {
    "name": """
        fullname contactname contactperson personname ansprechpartner ansprechpartnerin
        nomducontact personadecontacto referente contactpersoon""",
    "first_name": "firstname givenname forename vorname prenom voornaam primeironome",
    "last_name": """
        lastname surname familyname nachname nomdefamille apellido apellidos cognome achternaam
        sobrenome""",
    "title": """
        title jobtitle position role titel titre titulo funktion fonction cargo ruolo functie""",
    "phone": """
        directphone workdirectphone mobilephone mobile cellphone cell handy mobil homephone""",
}
_FIELDS = {key: field for field, keys in _HEADERS.items() for key in keys.split()}
_NAMES = ("name", "first_name", "last_name")
_PREFIX = re.compile(r"email\d+|contact|person")
_ABOUT_A_PERSON = re.compile(
    r"(?i)(?:person|(?:apollo.)?contact|e-?mail)(?![a-z])|seniority|departments|salutation|anrede"
)
_OF_THE_COMPANY = re.compile(r"company|organi[sz]ation|account|corporate|firmen")
PLACE_FIELDS = ("address", "city", "state", "postcode", "country")


@dataclass(frozen=True)
class PersonColumns:
    """One person of a row. Outscraper's older export has three."""

    fields: dict[str, str]
    """`name`, `first_name`, `last_name`, `title`, `email` and `phone`, each with its header."""
    own: list[str]
    """Every header about this person, whose values must never stand beside another's address."""


def is_companys(header: str) -> bool:
    return bool(_OF_THE_COMPANY.match(header_key(header)))


def person_columns(headers: Sequence[str]) -> list[PersonColumns]:
    groups: dict[str, dict[str, str]] = {}
    for header in headers:
        key = header_key(header)
        found = _PREFIX.match(key)
        prefix = found[0] if found else ""
        rest = key.removeprefix(prefix)
        is_numbered = prefix.startswith("email")
        if field := _FIELDS.get(key) or _FIELDS.get(rest) or (is_numbered and _numbered(rest)):
            groups.setdefault(prefix if is_numbered else "", {}).setdefault(field, header)
    if "" in groups:
        emails = [h for h in headers if (m := meaning_of(h)) and m.field == "email"]
        own = sorted(emails, key=lambda h: (not _is_personal(h), is_companys(h)))
        groups[""] |= {"email": own[0]} if own and not is_companys(own[0]) else {}
    return [
        PersonColumns(fields, _own_headers(prefix, fields, headers))
        for prefix, fields in groups.items()
        if not fields.keys().isdisjoint(_NAMES)
    ]


def _numbered(rest: str) -> str | None:
    return {"": "email", "phone": "phone"}.get(rest)


def _is_personal(header: str) -> bool:
    return header_key(header).startswith(("contact", "person"))


def _own_headers(prefix: str, fields: dict[str, str], headers: Sequence[str]) -> list[str]:
    if prefix:
        return [header for header in headers if header_key(header).startswith(prefix)]
    placed = {meaning.field for h in headers if is_companys(h) and (meaning := meaning_of(h))}

    def is_persons_place(header: str) -> bool:
        meaning = meaning_of(header)
        is_place = meaning and meaning.field in PLACE_FIELDS and not is_companys(header)
        return bool(is_place) and not placed.isdisjoint(PLACE_FIELDS)

    return [
        header
        for header in headers
        if header in fields.values() or _ABOUT_A_PERSON.match(header) or is_persons_place(header)
    ]
