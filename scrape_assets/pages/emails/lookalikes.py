"""Rejects strings that look like addresses: file names, API keys and placeholders."""

import re

from scrape_assets.core.urls import registered_domain
from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.syntax import RESERVED_ENDINGS, has_known_ending
from scrape_assets.pages.keywords import any_of, words

# `logo@2x.ai`, `tour@1080p.mov`, `package@1.2.3.zip`, `place/@52.51,13.4`.
_FILE_OR_VERSION = re.compile(
    r"v?\d+\.\d+[.x-].*|(?:\d+x\d*|\d{3,4}[pw]|latest)(?:-[\w-]+)?\.(?:mov|zip|ai|ps|md|sh|py|map)"
)
_KEY = re.compile(r"(?=.*\d)[0-9a-f]{24,}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_MACHINE_DOMAIN = re.compile(
    r"(?:^|\.)(?:(?:sentry[\w-]*|ingest)\.[\w.-]+\.\w+|sentry\.io|wixpress\.com|whatsapp\.net"
    r"|calendar\.google\.com|gserviceaccount\.com|mail\.gmail\.com|noreply\.github\.com|[cg]\.us)$"
)

_YOUR = any_of(
    words("your my ihre ihr deine dein meine votre mon ton tu su mi tuo il-tuo seu sua uw jouw din")
)
_THING = any_of(
    words("""
        domain domainname site website web url company companyname business store shop brand
        email e-mail mail address provider isp host server name organization organisation
        firma webseite adresse domaine entreprise societe dominio empresa correo sitio sito
        azienda domein bedrijf
    """)
)
_SAMPLE = any_of(
    words("""
        example examples exemple ejemplo esempio exemplo beispiel voorbeeld eksempel exempel
        przyklad priklad esimerkki ornek sample domain domainname domaine dominio domein domena
        company companyname website sitename websitename somewhere something somedomain address
        test demo demosite dummy placeholder xxx xxxx xyz muster mustermann musterfirma
        mailservice emailaddress loremipsum lorem
    """)
)
_PLACEHOLDER_NAME = re.compile(rf"{_YOUR}-?{_THING}(?:-?(?:name|here))?|{_SAMPLE}|example-?\w+")
_REAL_DESPITE_NAME = words("mymail.com mybusiness.com.au test.de")
_THEME_SHOP = re.compile(
    r"\w*themes?|theme(?:forest|rex|fusion|isle|grill|kalia|num|sflat|-fusion)|envato|demolink"
    r"|qodeinteractive|\w+-themes|templatemonster|colorlib|bootstrapmade|mobirise"
)
NAME_PATTERN = (
    r"(?:first(?:name)?|vorname|prenom|nombre|nome|voornaam|etunimi|fornamn|fornavn|imie)[._-]"
    r"(?:last(?:name)?|surname|nachname|name|nom|apellido|cognome|achternaam|sukunimi|efternamn"
    r"|etternavn|nazwisko)"
)
"""`firstname.lastname`: describes a firm's address format, and is not a real mailbox."""
_PLACEHOLDER_MAILBOX = re.compile(
    rf"{_YOUR}[._-]?(?:name|naam|nom|nombre|nome|e?-?mail|correo|address|adresse|id)(?:[._-]?\w+)?"
    r"|you|name|nom|nombre|nome|naam|user(?:name)?|usuario|some(?:one|body)|x{3,}|filler"
    r"|(?:enter|insert|type|put)[\w.-]*(?:mail|address)[\w.-]*|(?:your)?friend|recipient"
    r"|example|exemple|ejemplo|esempio|exemplo|beispiel|voorbeeld|ornek|sample|test"
    r"|j(?:ohn|ane)[._-]?doe|(?:max|erika|m)?[._-]?muster(?:mann|frau)"
    rf"|{NAME_PATTERN}"
)
# "votre@email.fr" is a sample that reads as a phrase.
_PHRASE = re.compile(rf"{_YOUR}@{_THING}\.[a-z.]+")
# Real providers whose names also serve as samples.
_SAMPLE_PROVIDERS = words("email.com mail.com mymail.com correo.com acme.com abc.com site.com")
_SAMPLE_MAILBOXES = words("""
    email mail me my info contact hello support abc john jane joe johnsmith john.smith janesmith
    jane.smith
""")


def is_lookalike(address: str, document: Document) -> bool:
    """Whether a well-formed, normalised address is a file name, a key or a placeholder."""
    local, _, domain = address.rpartition("@")
    if document.is_own(domain):
        return bool(_KEY.fullmatch(local))
    ending = domain.rpartition(".")[2]
    # A site on a test network has neighbours there.
    if ending in RESERVED_ENDINGS and not document.host.endswith(f".{ending}"):
        return True
    return is_junk_address(address)


def is_junk_address(address: str) -> bool:
    """As `is_lookalike`, for an address that is known not to be at the business's own domain."""
    local, _, domain = address.rpartition("@")
    return bool(
        _KEY.fullmatch(local)
        or not has_known_ending(domain)
        or _FILE_OR_VERSION.fullmatch(domain)
        or local == "git"
        or _MACHINE_DOMAIN.search(domain)
        or _PHRASE.fullmatch(address)
        or _is_placeholder(local, domain)
    )


def is_placeholder_mailbox(local: str) -> bool:
    """Whether the part before the at sign reads like `firstname.lastname` or `yourname`."""
    return bool(_PLACEHOLDER_MAILBOX.fullmatch(local))


def _is_placeholder(local: str, domain: str) -> bool:
    if is_placeholder_mailbox(local) or (
        domain in _SAMPLE_PROVIDERS and local in _SAMPLE_MAILBOXES
    ):
        return True
    name = registered_domain(domain).partition(".")[0]
    return domain not in _REAL_DESPITE_NAME and bool(
        _PLACEHOLDER_NAME.fullmatch(name) or _THEME_SHOP.fullmatch(name)
    )
