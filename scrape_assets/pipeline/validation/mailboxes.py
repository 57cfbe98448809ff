"""What an address's text tells: the kind of mailbox, and whether it is well formed."""

from enum import IntEnum

import polars as pl
from email_validator import SPECIAL_USE_DOMAIN_NAMES, EmailNotValidError, validate_email


class MailboxKind(IntEnum):
    """Kinds of mailbox, in the order in which a lead prefers them."""

    GENERAL = 0
    DESK = 1
    NAMED = 2
    BACK_OFFICE = 3
    LAST_RESORT = 4


_WORDS = {
    MailboxKind.LAST_RESORT: """
        noreply donotreply noresponder nepasrepondre bounce bounces daemon postmaster hostmaster
        abuse spam phishing privacy privacidad privacidade dataprotection datenschutz
        datenschutzbeauftragter dpo dsb dpd gdpr dsgvo rgpd lopd ccpa tietosuoja unsubscribe
        optout dmca copyright legal compliance whistleblower whistleblowing widerruf root
        iod rodo kvkk lgpd personvern dataskydd
    """,
    MailboxKind.BACK_OFFICE: """
        webmaster webmestre web website security jobs job careers career recruitment recruiting
        hiring stampa hr bewerbung karriere recrutement empleo rrhh rekry press presse
        prensa pers media pr investors ir billing invoice invoices accounts accounting payroll
        finance buchhaltung rechnung facturen facturacion compta comptabilite laskutus returns
        complaints accessibility newsletter donations volunteer affiliates licensing permissions
        praca kariera rekrutacja lavoraconnoi lavoro candidature trabajo vagas jobb fatture faktura
        faktury facturation pec
    """,
    MailboxKind.GENERAL: """
        info infos information informacion contact contacts contactus kontakt contacto contato
        contatti hello hallo hola bonjour ciao hei hej hi hey mail email post office buero bureau
        kantoor oficina toimisto enquiries enquiry inquiries inquiry anfrage general geral
        welcome willkommen biuro bilgi iletisim iroda kancelar
    """,
    MailboxKind.DESK: """
        sales vertrieb verkauf verkoop ventas vendas ventes vendite myynti commercial comercial
        reception receptie recepcion rezeption empfang accueil frontdesk desk front booking
        bookings book reservations reservation reservierung reservas reserveren prenotazioni
        varaukset appointments termin termine orders order bestellung shop store studio team staff
        crew service services servicio kundenservice klantenservice asiakaspalvelu customer
        customers customerservice customerservices customercare care support help helpdesk admin
        administration administratie administracion verwaltung secretary secretariat secretariaat
        secretaria segreteria sekretariat zentrale hq headoffice manager management director
        owner events event catering weddings parties hire rentals lettings quotes quote estimates
        parts repairs workshop werkstatt membership members admissions tickets boxoffice marketing
        advertising partners wholesale trade feedback questions ask editor editorial redaktion
        redactie redaction news praxis kanzlei clerks practice surgery clinic dental pharmacy
        salon bakery cafe restaurant ravintola hotel kitchen garage gallery library school stay
        branch filiale
    """,
}
# Also found inside a longer word (`moreinfo`, `pressestelle`), since no person's name holds them.
_STEMS = {
    MailboxKind.LAST_RESORT: "noreply|privacy|datenschutz|unsubscribe",
    MailboxKind.BACK_OFFICE: "career|recruit|bewerb|vacature|sollicit|pressestelle|invoic|webteam",
    MailboxKind.GENERAL: "info|contact|kontakt|enquir|inquir",
    MailboxKind.DESK: "service|support|office|booking|reserv|reception|admin|dept|team$|orders?$",
}
# Italy's certified boxes are for legal notices, and many refuse ordinary mail.
_CERTIFIED = r"@(?:.*\.)?(?:pec\.|(?:legalmail|arubapec|postecert|pecimprese)\.it$)"
_WORD_SETS = {box: frozenset(words.split()) for box, words in _WORDS.items()}
ROLE_WORDS = frozenset().union(*_WORD_SETS.values())

# A subset of what email-validator accepts. It covers nearly every real address at a fraction
# of the cost.
_PLAIN = r"^[a-z0-9_+-]{1,30}(\.[a-z0-9_+-]{1,15}){0,2}@([a-z0-9]+(-[a-z0-9]+)*\.)+[a-z]+$"
_LONGEST_LABEL = 63
_LONGEST_ADDRESS = 254


def mailbox_kind(email: pl.Expr) -> pl.Expr:
    """Each address's `MailboxKind`. Its least wanted word decides: `info.privacy` is last."""
    local = email.str.extract("^([^@]*)")
    joined = local.str.replace_all(r"[^\p{L}]+", "")
    box = pl.lit(int(MailboxKind.NAMED), dtype=pl.Int8)
    for kind, words in reversed(_WORD_SETS.items()):
        has_word = local.str.contains(rf"(^|[^\p{{L}}])({'|'.join(sorted(words))})($|[^\p{{L}}])")
        has_stem = local.str.contains(_STEMS[kind])
        box = pl.when(has_word | has_stem | joined.is_in(words)).then(int(kind)).otherwise(box)
    is_certified = email.str.contains(_CERTIFIED)
    return (
        pl.when(is_certified)
        .then(box.clip(lower_bound=int(MailboxKind.BACK_OFFICE)))
        .otherwise(box)
    )


def mail_domain(address: str) -> str | None:
    """The address's domain as DNS spells it, or None if the address is malformed."""
    if len(address) > _LONGEST_ADDRESS:
        return None
    try:
        return validate_email(address, check_deliverability=False, strict=True).ascii_domain
    except EmailNotValidError:
        return None


def mail_domains(addresses: pl.Series) -> pl.Series:
    """`mail_domain` of each address."""
    domains = addresses.str.extract("@(.*)")
    plain = (
        addresses.str.contains(_PLAIN)
        & (domains.str.len_bytes() <= _LONGEST_LABEL)
        & ~domains.str.extract("([a-z]+)$").is_in(SPECIAL_USE_DOMAIN_NAMES)
    )
    unusual = (~plain.fill_null(False)).arg_true()
    checked = pl.Series(map(mail_domain, addresses.gather(unusual)), dtype=pl.String)
    return domains.scatter(unusual, checked)
