"""Email address syntax: normalising addresses, and finding them in code and `mailto:` links."""

import re
import unicodedata
from urllib.parse import unquote

from scrape_assets.core.urls import top_level_domains, unicode_host
from scrape_assets.pages.keywords import words

LETTERS = "a-zA-ZÀ-ÖØ-öø-ɏ"
LOCAL_CHARACTERS = f"{LETTERS}0-9._+-"
RESERVED_ENDINGS = words("example test invalid localhost local")

_ENDINGS = RESERVED_ENDINGS | top_level_domains()

# Mailbox names so common that they show where an address starts.
ROLES = words("""
    info information contact contacts hello hi office mail email sales support service admin
    enquiries enquiry inquiries bookings booking reservations reception orders team help press
    jobs careers accounts billing marketing webmaster studio shop events privacy
    kontakt post praxis kanzlei buero verkauf vertrieb presse redaktion anfrage hallo datenschutz
    bonjour accueil secretariat contacto hola ventas reservas contato geral comercial segreteria
    amministrazione verkoop receptie biuro sekretariat myynti bilgi
""")

_ADDRESS = re.compile(
    r"(?!\.)[\w.+'&-]{1,64}(?<!\.)@(?:(?!-)(?:[^\W_]|-){1,63}(?<!-)\.){1,8}[\w-]+"
)
_IN_CODE = re.compile(
    rf"(?<![{LOCAL_CHARACTERS}])(?:[oOdD]'(?=\w\w))?[{LOCAL_CHARACTERS}]{{1,64}}+"
    rf"@[{LETTERS}0-9-]{{1,63}}+(?:\.[{LETTERS}0-9-]{{1,63}}+){{1,8}}+"
)
_IN_URL = re.compile(r"//[^\s\"'<>,;]*$|[@*…]$")
_RECIPIENT_FIELD = re.compile(r"[?&](?:to|cc)=([^&]*)", re.IGNORECASE)
_QUERY = re.compile(r"\?|&(?=\w+=)")
_SCHEME = re.compile(r"^(?:\W*(?:https?|e?-?mail(?: ?to)?)\s*:/*)+", re.IGNORECASE)
_MAX_LINK = 2_000


def has_known_ending(domain: str) -> bool:
    """Whether `domain` has at least two labels, the last a top-level domain."""
    name, _, ending = domain.lower().rpartition(".")
    return bool(name) and unicode_host(ending) in _ENDINGS


def normalise(address: str) -> str | None:
    """The address in lower case, with its domain in Unicode. None if malformed."""
    local, _, domain = unicodedata.normalize("NFKC", address).lower().rpartition("@")
    address = f"{local.lstrip('.-+')}@{unicode_host(domain)}"
    return address if _ADDRESS.fullmatch(address) and ".." not in address else None


def addresses_in(code: str) -> list[str]:
    """The addresses in a decoded value or a piece of code, less the user names in URLs."""
    if "@" not in code:
        return []
    return [
        found[0]
        for found in _IN_CODE.finditer(code)
        if not _IN_URL.search(
            code[max(found.start() - 200, 0) : found.start()].rpartition("to:")[2]
        )
    ]


def recipients(link: str) -> list[str]:
    """The addresses that a `mailto:` link writes to. Its subject and body are ignored."""
    link = link[:_MAX_LINK]
    listed = [_QUERY.split(link, maxsplit=1)[0], *_RECIPIENT_FIELD.findall(link)]
    found = []
    for part in re.split("[,;]", unquote(unquote(",".join(listed)))):
        recipient = _SCHEME.sub("", _QUERY.split(part, maxsplit=1)[0]).strip(" ./")
        recipient = "".join(each for each in recipient if unicodedata.category(each) != "Cf")
        recipient = re.sub(r" ?@ ?", "@", recipient)
        found += [recipient] if normalise(recipient) else addresses_in(recipient)
    return found
