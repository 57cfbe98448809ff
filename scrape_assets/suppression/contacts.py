"""The emails, domains and phones that a user names, as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import phonenumbers

from scrape_assets.core.errors import InputError
from scrape_assets.core.status import ContactKind
from scrape_assets.core.urls import ascii_host, company_domain, registered_domain
from scrape_assets.core.wording import Phrase
from scrape_assets.suppression.blocklist import Blocklist, markers_of
from scrape_assets.suppression.mentions import normal_address

_HOST = r"(?:[^\W_][\w-]{0,62}\.)+[^\W\d_][\w-]{1,62}"
_ADDRESS = re.compile(rf"(?:mailto:)?([^\s@<>(),;:\"*]{{1,64}})@({_HOST})\.?(?:\?\S*)?", re.I)
_DOMAIN = re.compile(rf"(?:https?://|\*?@|\*?\.)?({_HOST})\.?(?::\d+)?([/?#]\S*)?", re.I)
_NAMED_ADDRESS = re.compile(r"[^<>@]*<([^<>]+)>")
_PHONE = re.compile(r"(?:tel:)?([+(]*[\d\s()./\u2010-\u2015-]+)(?:(?:x|ext\.?) ?\d+)?", re.I)
_LONGEST_VALUE = 2000


class NoCountryError(InputError):
    """A phone number cannot be read without knowing its country."""


@dataclass(frozen=True)
class Contact:
    kind: ContactKind
    value: str

    @cached_property
    def markers(self) -> list[str]:
        """A hash for each way of writing it; the first stands for the contact itself."""
        spellings = _dialled(self.value) if self.kind is ContactKind.PHONE else [self.value]
        return [each for spelling in spellings for each in markers_of(self.kind, spelling)]


def blocklist_of(contacts: Iterable[Contact]) -> Blocklist:
    markers: dict[ContactKind, set[str]] = {}
    for contact in contacts:
        markers.setdefault(contact.kind, set()).update(contact.markers)
    return Blocklist({kind: frozenset(each) for kind, each in markers.items()})


def parse_contact(text: str, region: str | None = None) -> Contact:
    """Read an email, a domain or a phone. `region` is the country of a number without a code."""
    visible = "".join(each for each in text if unicodedata.category(each) != "Cf")
    value = unicodedata.normalize("NFKC", visible).strip().strip("'\",;").strip()
    contact = _contact(value, region) if len(value) <= _LONGEST_VALUE else None
    # Accepting what could never be found again would be a promise that is not kept.
    if contact is None or not blocklist_of([contact]).found_in(contact.value):
        raise InputError(f"{text[:80]!r} is not an email address, a domain or a phone number")
    return contact


def is_shared_domain(contact: Contact) -> bool:
    """Whether it is a free-mail provider or a platform, and so no one business."""
    from scrape_assets.core.free_mail import is_freemail

    if contact.kind is not ContactKind.DOMAIN:
        return False
    return is_freemail(contact.value) or company_domain(f"https://{contact.value}/") is None


def _contact(value: str, region: str | None) -> Contact | None:
    if named := _NAMED_ADDRESS.fullmatch(value):
        value = named[1].strip()
    if address := _ADDRESS.fullmatch(value):
        return Contact(ContactKind.EMAIL, normal_address(unquote(address[1]), address[2]))
    if domain := _DOMAIN.fullmatch(value):
        return _domain(ascii_host(domain[1]), path=domain[2] or "")
    if (phone := _PHONE.fullmatch(value)) and sum(map(str.isdigit, phone[1])) >= 6:
        return _phone(phone[1], region)
    return None


def _domain(host: str, *, path: str) -> Contact:
    host = host.removeprefix("www.")
    if registered_domain(f"someone.{host}") == f"someone.{host}":
        raise InputError(f"{host!r} is shared by many owners: name one site under it")
    if path.strip("/") and company_domain(f"https://{host}{path}") is None:
        raise InputError(
            f"{host + path!r} is a page on a shared site: name the business's email or phone"
        )
    return Contact(ContactKind.DOMAIN, host)


def _phone(text: str, region: str | None) -> Contact:
    text = text.strip()
    international = text.lstrip("(").startswith("+")
    if not international and region is None and not text.startswith("00"):
        raise NoCountryError(
            f"{text!r} has no country code: write it with + or {Phrase.GIVE_REGION}"
        )
    readings = [text] if international else [text, "+" + text.removeprefix("00")]
    numbers = []
    for reading in readings:
        try:
            numbers.append(phonenumbers.parse(reading, region))
        except phonenumbers.NumberParseException:
            continue
    # A number that is no longer in service must still be accepted, so validity only ranks.
    whole = phonenumbers.ValidationResult.IS_POSSIBLE
    possible = [n for n in numbers if phonenumbers.is_possible_number_with_reason(n) == whole]
    if not possible:
        raise InputError(f"{text!r} is not a whole phone number")
    number = max(possible, key=phonenumbers.is_valid_number)
    e164 = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return Contact(ContactKind.PHONE, e164)


def _dialled(e164: str) -> list[str]:
    """The digits of a number as it is dialled from abroad and at home."""
    number = phonenumbers.parse(e164)
    code = str(number.country_code)
    significant = phonenumbers.national_significant_number(number)
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    at_home = [significant, re.sub(r"\D", "", national)]
    abroad = [prefix + code + digits for prefix in ("+", "00", "") for digits in at_home]
    return list(dict.fromkeys([e164, *abroad, *at_home]))
