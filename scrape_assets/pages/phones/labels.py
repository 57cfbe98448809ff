"""Classifies a number as phone, mobile, fax or something else by the words next to it."""

import re
from enum import Enum, auto

from scrape_assets.pages.keywords import any_of, fold, words


class Label(Enum):
    PHONE = auto()
    MOBILE = auto()
    FAX = auto()
    OTHER = auto()
    """Not a phone at all: a tax number, a price, an order."""


_WORDS = {
    Label.PHONE: """
        tel tél tlf tlfno tfno tfn telf telefon telefono teléfono telefone telefoon telefonu
        telephone téléphone telefonnummer telefoonnummer telefonisch phone phones ph call calling
        dial ring text hotline helpline freephone toll_free toll-free tollfree landline voice
        fon fone festnetz rufnummer rufen appelez llame llámanos chiama chiamaci ligue bel puh
        puhelin sími zadzwoń тел телефон τηλ τηλέφωνο טלפון هاتف 電話 电话 전화 โทร ☎ 📞 ✆
    """,
    Label.MOBILE: """
        mobile mob mobil mobiel móvil cell cellphone cellulare celular cel handy portable gsm
        telemóvel whatsapp kom моб κινητό 携帯 手机 手機 📱
    """,
    Label.FAX: """
        fax telefax faks faksi faksas facsimile faxnummer faxnr télécopie télécopieur факс φαξ פקס
        فاكس 传真 傳真 ファックス ファクス 팩스 แฟกซ์ โทรสาร 📠
    """,
    Label.OTHER: """
        vat tax ein tin abn acn gst iban bic swift account acct sort_code routing isbn issn ean
        upc gtin sku mpn item part model serial order invoice ref reference tracking id licence
        license lic registration registered reg company_no company_number charity npi duns nmls
        patent case zip postcode box ip version price total
        ust ustid ust-idnr uid mwst steuernummer steuer-nr st-nr hrb hra blz konto kontonummer kto
        artikelnummer art-nr bestellnummer plz postfach preis siret siren rcs tva prix cif nif
        nipc cnpj cpf cep iva piva rea fiscale cap kvk k.v.k btw rekening rekeningnummer bank
        postbus nip regon krs ičo dič cvr org.nr orgnr organisationsnummer bankgiro y-tunnus
        инн огрн кпп αφμ icp
        art.-nr art.nr artikel-nr best.-nr bestell-nr st.-nr kundennummer p.i c.f p.iva partita
        ondernemingsnummer kbo bce rpr contribuinte rut ruc nit cuit cuil rfc cui oib pib adószám
        vergi mersis γεμη єдрпоу окпо бик mst thuế npwp rek gstin uen a/c 統一編號 사업자등록번호
    """,
}
_LABELS = {fold(word): label for label, listed in _WORDS.items() for word in words(listed)}
_LETTER = "a-z\u0370-\u052f"
_WORD = re.compile(rf"(?<![{_LETTER}]){any_of(_LABELS)}(?![{_LETTER}])")
_INITIAL = re.compile(r"(?:^|[^\w.'’]|\d)([tpmf])(?: ?[:.)|] ?| |\x02)[ \x02]?$")
_INITIALS = {"t": Label.PHONE, "p": Label.PHONE, "m": Label.MOBILE, "f": Label.FAX}
# "Tel/Fax" is one line for both.
_BOTH = re.compile(r"[ .]{0,2}(?:/|&|\+|and|und|en|et|y|e|i|-|,)[ .]{0,2}")
# Labels in a row or column of their own, with the numbers in the next.
_HEADINGS = re.compile(
    r"(?:tel|phone|fon)[a-z]*+[.: ]*+\x02 ?(?:tele)?fax[.: ]*+\x02"
    r"(?: ?(?:e-?mail|mail|internet|web)[a-z]*+[.: ]*+\x02){0,2} ?$",
    re.IGNORECASE,
)
_AFTER = re.compile(r" ?(?:[(\[]([^\d()]{1,12})[)\]]|[-–]? ?([^\W\d]{3,12})\.? ?(?:$|[|•,;]))")
# "Order no." names a number; "Order desk" names who answers it.
_NUMBER_WORDS = re.compile(r"(?:\W|n[or°]?|num\w*|code|is|ist|de|be|fr|nl|[a-z]{2}$)*+")
_MAX_GAP = 30
_MAX_PHRASE = 14


def label_before(text: str) -> Label | None:
    """The label that introduces a number. `text` runs from the previous number up to this one."""
    text = fold(text)
    if initial := _INITIAL.search(text[-6:] if len(text) <= 6 else f"x{text[-6:]}"):
        return _INITIALS[initial[1]]
    found = list(_WORD.finditer(text))
    if not found:
        return None
    label, gap = _LABELS[found[-1][0]], text[found[-1].end() :]
    if len(gap) > _MAX_GAP or (label is Label.OTHER and not _NUMBER_WORDS.fullmatch(gap)):
        return None
    if any(each.isalpha() for each in gap.partition("\x02")[2]):
        return None
    if len(found) > 1:
        earlier, between = _LABELS[found[-2][0]], text[found[-2].end() : found[-1].start()]
        if earlier is Label.PHONE and label is Label.FAX and _BOTH.fullmatch(between):
            return Label.PHONE
        # "Call to order", "mobile phone".
        is_close = len(between) <= _MAX_PHRASE and "\x02" not in between
        if is_close and (earlier, label) == (Label.PHONE, Label.OTHER):
            return None
        if between == " " and (earlier, label) == (Label.MOBILE, Label.PHONE):
            return Label.MOBILE
    return label


def heads_phone_and_fax(text: str) -> bool:
    """Whether `text` ends in the headings of the next two numbers: a phone, then a fax."""
    return bool(_HEADINGS.search(text))


def label_after(rest_of_line: str) -> Label | None:
    """The label in `555 0100 (fax)`."""
    found = _AFTER.match(rest_of_line)
    word = fold(found[1] or found[2]).strip(" .") if found else ""
    label = _LABELS.get(word) or _INITIALS.get(word)
    return None if label is Label.OTHER else label
