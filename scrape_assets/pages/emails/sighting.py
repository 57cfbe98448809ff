"""One occurrence of an address on a page, and the method that found it."""

from enum import Enum
from typing import NamedTuple

from scrape_assets.core.status import ThirdParty
from scrape_assets.pages.document import Document

_OVERRULED = 0.3


class Method(Enum):
    """How an address was published: stored name, base confidence, and whether it is obfuscated."""

    MAILTO = "mailto", 0.85, False
    """Also with several recipients, malformed, or to Gmail's or Outlook's compose page."""
    JSON_LD = "json_ld", 0.85, False
    MICRODATA = "microdata", 0.85, False
    HCARD = "hcard", 0.85, False
    ENTITIES = "entities", 0.8, False
    """`jo&#64;acme.example`, also when escaped twice."""
    TEXT = "text", 0.75, False
    SPLIT = "split_markup", 0.7, False
    """Text split by tags, comments or zero-width characters."""
    EMBEDDED_JSON = "embedded_json", 0.5, False
    """In scripts and component attributes: at the site's domain, or under a key such as `email`."""
    ATTRIBUTE = "attribute", 0.5, False
    """Contact meta tags; at the site's domain also `title`, `alt` and a form's hidden recipient."""
    CLOUDFLARE = "cloudflare", 0.85, True
    JOOMLA = "joomla", 0.85, True
    TYPO3 = "typo3", 0.85, True
    SCRIPT_CIPHER = "script_cipher", 0.8, True
    """Look-up tables, shuffled arrays, keyed alphabets, shifted codes, Enkoder and CryptX."""
    CONCATENATION = "concatenation", 0.75, True
    """Strings that a script builds from constants."""
    CHARACTER_CODES = "character_codes", 0.75, True
    BASE64 = "base64", 0.75, True
    ROT13 = "rot13", 0.75, True
    DATA_ATTRIBUTES = "data_attributes", 0.75, True
    """`data-email`, also in hexadecimal, or `data-user` with `data-domain`."""
    STYLE_SHEET = "style_sheet", 0.75, True
    """The `content` of a rule in the page, for an element that it has."""
    FULL_WIDTH = "full_width", 0.75, True
    SPELLED = "spelled", 0.75, True
    """`[at]`, `(arroba)`, `{punkt}` and the like."""
    DECOY = "decoy_text", 0.75, True
    """Hidden text, spaces or `NOSPAM` inside the address, or a picture or a style for `@`."""
    REVERSED = "reversed", 0.7, True
    """Text that a style sheet draws backwards."""
    SPELLED_BARE = "spelled_bare", 0.6, True
    """`jo at acme dot example`, where the wording is not prose."""

    def __init__(self, label: str, confidence: float, is_disguise: bool) -> None:
        self.label = label
        self.confidence = confidence
        self.is_disguise = is_disguise


class Sighting(NamedTuple):
    address: str
    """As written: not yet checked or lower-cased."""
    method: Method
    before: str = ""
    after: str = ""
    """The flattened text from the address onwards."""
    third_party: ThirdParty | None = None
    is_overruled: bool = False
    """It is the target of a link that shows another address."""

    @property
    def confidence(self) -> float:
        return _OVERRULED if self.is_overruled else self.method.confidence


def sighting_at(document: Document, offset: int, address: str, method: Method) -> Sighting:
    """A sighting in the tag or script at an offset in the markup."""
    return Sighting(address, method, document.text_before(offset), document.text_after(offset))
