"""A firm's legal name and VAT id, as an imprint or a footer gives them."""

import re
from collections.abc import Iterator
from itertools import islice

from scrape_assets.pages.document import Document
from scrape_assets.pages.markup import BREAK, readable
from scrape_assets.pages.people.vocabulary import phrase, plain
from scrape_assets.pages.word_search import Searchable

_VAT_WORDS = (
    *("vat", "ust-", "ust.", "ustid", "umsatzsteuer", "uid", "mwst", "tva", "btw", "iva", "p.i."),
    *("cif", "nif", "c.i.f", "n.i.f", "nipc", "nip:", "nip ", "gstin", "cnpj"),
)
_VAT_LABEL = re.compile(
    r"\b(?:vat\b|ust(?=[-. ]{0,2}id)|umsatzsteuer|uid\b|mwst|tva|btw"
    r"|(?P<IT>p(?:artita|\.)? ?iva|p\.i\.)"
    r"|(?P<ES>[cn]\.?i\.?f\b)|(?P<PT>nipc)|(?P<PL>nip\b)|(?P<IN>gstin)|(?P<BR>cnpj))"
)
_VAT_NUMBER = re.compile(
    r"(?<![\w.-])(?:[A-Z]{2}[ -]?)?[A-Z]{0,2}[ -]?\d(?:[ ./-]?(?:\d|[A-Z]{1,5}(?![a-z]))){6,15}"
)
_VAT_REACH = 170
_MAX_LABELS = 12
_FORMS = (
    r"GmbH(?: (?:&|\+|und) Co\.? ?KG)?|gGmbH|UG(?: \(haftungsbeschränkt\))?|AG|KG|OHG|GbR"
    r"|e\. ?[KV]\.|PartG(?: ?mbB)?|(?:Pty|Pvt|Pte)\.? Ltd|Ltd|LTD|Limited|L\.?L\.?[CP]|PLLC|Inc"
    r"|Corp|P\.?C|PLC|plc|B\.?V|N\.?V|V\.?O\.?F|BVBA|S\.?A\.?R\.?L|Sàrl|Sarl|SASU?|EURL|SELARL"
    r"|S\.?L\.?[UP]?|S\.A(?: de C\.V)?|S\.?[rR]\.?[lL]\.?s?|S\.?p\.?A|S\.?n\.?c|S\.a\.s|Lda|Ltda"
    r"|LTDA|[Ss]p\. z o\. ?o|s\.r\.o|d\.o\.o|Oy|ApS"
)
_FORM = re.compile(rf" (?:{_FORMS})(?:\.(?<=\.\w\.)|(?![\w-]))")
_NAME_BEFORE = re.compile(
    r"(?:[^\W_a-zß-ÿ][\w'’&.-]*,? (?:(?:&|\+|and|und|et|y|e|en|de|of|für) )?){0,6}"
    r"(?:^|(?![a-zß-ÿ])(?<![\w'’&.-]))[^\W_][\w'’&.-]*,?$"
)
_OPENING = re.compile(
    r"^(?:(?:copyright|\d{4}[\d-]*|die|der|by|impressum|firma)\W+)+", re.IGNORECASE
)
_CREDIT = phrase("credit")
_CREDIT_REACH = 250
_MOST_NAMES = 4
_FOOTER = 5_000


def vat_id(document: Document, region: str | None, *, is_formal: bool) -> str | None:
    """The first labelled number whose check digits hold, with its country's prefix.

    Unless the page `is_formal`, as an imprint is, only its footer is read.
    """
    lower = document.lower_text
    first = 0 if is_formal else max(len(lower) - _FOOTER, 0)
    words = Searchable(lower[first:].encode("latin-1", "replace")).offsets(_VAT_WORDS)
    labels = (_VAT_LABEL.search(lower, max(first + at - 8, 0), first + at + 16) for at in words)
    starts = {found.start(): found.lastgroup for found in filter(None, labels)}
    for start, country in islice(starts.items(), _MAX_LABELS):
        text = readable(document.text[start : start + _VAT_REACH])
        number = None if _is_credited(document, start) else _VAT_NUMBER.search(text)
        if number and (valid := checked_vat_id(number[0], country, region)):
            return valid
    return None


def checked_vat_id(written: str, *countries: str | None) -> str | None:
    from stdnum import vatin

    pieces = written.split()
    # A postcode or a word in capitals may follow it.
    for count in range(len(pieces), 0, -1):
        number = re.sub(r"\W", "", "".join(pieces[:count]))
        has_prefix = number[:2].isalpha()
        for prefix in [""] if has_prefix else filter(None, countries):
            prefix = "CH" if number.startswith("CHE") else prefix
            if len(number) >= 8 and vatin.is_valid(prefix + number):
                return number if has_prefix else prefix + number
    return None


def legal_names(document: Document, *, is_imprint: bool) -> Iterator[str]:
    """The names with a legal form: of an imprint the first, and else those in a copyright line."""
    text = document.text
    footer = max(len(text) - _FOOTER, 0)
    start = (
        0 if is_imprint else max(document.lower_text.rfind(x, footer) for x in ("©", "copyright"))
    )
    end = len(text) if is_imprint else start + _VAT_REACH
    for form in islice(_FORM.finditer(text, start, end), _MOST_NAMES) if start >= 0 else ():
        line = text[max(form.start() - 100, 0) : form.start()].rpartition(BREAK)[2]
        name = _NAME_BEFORE.search(readable(line))
        if name and (own := _OPENING.sub("", name[0])) and not _is_credited(document, form.start()):
            yield own + form[0]


def _is_credited(document: Document, offset: int) -> bool:
    """An imprint also names the site's host and its designer."""
    lines = document.text[max(offset - _CREDIT_REACH, 0) : offset].split(BREAK)
    near = [lines[-1], *(line for line in lines[-6:-1] if len(line) < _VAT_REACH // 2)]
    return any(_CREDIT.search(plain(line)) for line in near)
