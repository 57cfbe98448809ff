"""One occurrence of an address on a page, and the method that found it."""

from enum import Enum
from typing import NamedTuple

from scrape_assets.core.status import ThirdParty
from scrape_assets.pages.document import Document

_OVERRULED = 0.3


class Method(Enum):
    """How an address was published: stored name, base confidence, and whether it is obfuscated."""

    MAILTO = "mailto", 0.85, False
    JSON_LD = "json_ld", 0.85, False
    MICRODATA = "microdata", 0.85, False
    HCARD = "hcard", 0.85, False
    ENTITIES = "entities", 0.8, False
    TEXT = "text", 0.75, False
    SPLIT = "split_markup", 0.7, False
    EMBEDDED_JSON = "embedded_json", 0.5, False
    ATTRIBUTE = "attribute", 0.5, False
    CLOUDFLARE = "cloudflare", 0.85, True
    JOOMLA = "joomla", 0.85, True
    TYPO3 = "typo3", 0.85, True
    SCRIPT_CIPHER = "script_cipher", 0.8, True
    CONCATENATION = "concatenation", 0.75, True
    CHARACTER_CODES = "character_codes", 0.75, True
    BASE64 = "base64", 0.75, True
    ROT13 = "rot13", 0.75, True
    DATA_ATTRIBUTES = "data_attributes", 0.75, True
    STYLE_SHEET = "style_sheet", 0.75, True
    FULL_WIDTH = "full_width", 0.75, True
    SPELLED = "spelled", 0.75, True
    DECOY = "decoy_text", 0.75, True
    REVERSED = "reversed", 0.7, True
    SPELLED_BARE = "spelled_bare", 0.6, True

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
