"""Detects third-party addresses, such as a web designer's, from the text around them."""

import re

from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import ThirdParty
from scrape_assets.core.urls import registered_domain
from scrape_assets.pages.document import Document
from scrape_assets.pages.emails.sighting import Method, Sighting
from scrape_assets.pages.keywords import any_of, fold, words
from scrape_assets.pages.markup import BREAK, INLINE

_CUES = {
    ThirdParty.DESIGNER: """
        web_design webdesign website_design site_design web_designer webdesigner website_by site_by
        designed_by design_by developed_by built_by web_development theme_by website_created_by
        maintained_by site_managed_by the_webmaster our_webmaster
        site_created_by designed_and_developed designed_&_developed powered_by website_credits
        realisierung technische_umsetzung programmierung webentwicklung gestaltung_und
        konzeption_und erstellt_von webagentur internetagentur conception_et conception_du_site
        création_du_site
        réalisation: réalisation_: conception: conception_: webmaster:
        réalisation_du_site site_réalisé site_créé réalisé_par agence_web
        diseño_web diseñado_por desarrollado_por desarrollo_web realizzato_da realizzazione_sito
        sito_realizzato web_agency desenvolvido_por criado_por ontwerp_en realisatie
        gerealiseerd_door website_door projekt_i_wykonanie realizacja tvorba_webu webbdesign
        разработка_сайта
    """,
    ThirdParty.HOST: """
        hosted_by hosting_by hosting_provider web_host webhosting hosting: hoster gehostet
        hébergeur hébergement_du_site hébergement: hébergement_: hébergé_par alojado_por
        alojamiento_web ospitato_da gehost_door tárhelyszolgáltató tárhely-szolgáltató
    """,
    ThirdParty.REGULATOR: """
        supervisory_authority regulatory_authority data_protection_authority
        information_commissioner ombudsman dispute_resolution aufsichtsbehörde landesbeauftragte
        landesamt_für_datenschutz bundesbeauftragte datenschutzbehörde zuständige_kammer
        zuständige_behörde behörde_für gesundheitsamt state_board licensing_board attorney_general
        médiation_de_la_consommation kassenärztliche kassenzahnärztliche schlichtungsstelle
        verbraucherschlichtungsstelle universalschlichtungsstelle autorité_de_contrôle médiateur
        autoridad_de_control agencia_española_de_protección garante_per_la_protezione
        autoriteit_persoonsgegevens geschillencommissie datatilsynet organ_nadzorczy
    """,
    ThirdParty.ADVISER: """
        data_protection_officer datenschutzbeauftragte délégué_à_la_protection
        delegado_de_protección responsabile_della_protezione inspektor_ochrony
        professional_indemnity berufshaftpflicht haftpflichtversicherung
        press_enquiries press_inquiries media_enquiries media_inquiries pr_agency
    """,
    ThirdParty.PHOTOGRAPHER: """
        photo_credit photo_credits photos_by bildnachweis fotonachweis crédit_photo
    """,
}
_PARTY = {fold(cue): party for party, cues in _CUES.items() for cue in words(cues)}
_BYLINE = r"(?:made|built|crafted|designed|developed) with [^\x02]{1,20}? by"
# Words that credit somebody only when they open a line or a part of a footer.
_BARE_CREDIT = r"(?:^|(?<=[\x02|·])) ?(?:created by|(?:design|creation|credits?) ?:)"
_CHAMBER = (
    r"(?:ae?rzte|anwalts|berater|handwerks|handels|apotheker|architekten|therapeuten|notar)kammer"
)
_CUE = re.compile(rf"\b(?:{any_of(_PARTY)}|{_BYLINE})|{_BARE_CREDIT}|{_CHAMBER}")
_BYLINE_ENDS = (" by", " par", " por", " da", " door", " von", " webmaster")
_WEBMASTER = re.compile(r"[ \x01]*(?:webmaster|web ?design)", re.IGNORECASE)
# "Website:" before a web address is the business's own, and before an email a credit.
_SITE_CREDIT = re.compile(r"(?<![/\w])web(?: ?site|seite) ?:[ \x01]*$", re.IGNORECASE)
_COMMENT = re.compile(r"""class=["'](?:[\w -]{0,80} )?comment(?:[-_](?:body|content|text))?["' ]""")
_COMMENT_END = re.compile(r"</(?:li|article|section|main)>|<footer")
_COMMENT_REACH = 3_000
# After one of these, the text is about the business again.
_OWN_AGAIN = re.compile(
    r"contact us|email us|write to us|get in touch|our (?:e-?mail|office|team)|bookings?|orders"
    r"|enquiries|kontaktieren sie uns|schreiben sie uns|inhaber|verantwortlich|contactez-nous"
    r"|editeur|proprietaire|©|copyright"
)
# A credit may be followed by a postal address and a phone before its email.
_MAX_LINES = 7


def third_party(sighting: Sighting, document: Document) -> ThirdParty | None:
    """The kind of third party that owns the address, or None if nothing suggests one."""
    domain = sighting.address.rpartition("@")[2]
    name = registered_domain(domain).partition(".")[0]
    if document.is_own(domain) or name == document.domain.partition(".")[0]:
        return None
    if sighting.third_party:
        return sighting.third_party
    if sighting.method is Method.MAILTO and _WEBMASTER.match(sighting.after):
        return ThirdParty.DESIGNER
    freemail = is_freemail(domain)
    if not freemail and _SITE_CREDIT.search(sighting.before[-20:]):
        return ThirdParty.DESIGNER
    if _is_in_a_comment(sighting.address, document.markup):
        return ThirdParty.VISITOR
    return _credited(name, sighting.before, freemail=freemail)


def _is_in_a_comment(address: str, markup: str) -> bool:
    position = markup.find(address)
    openings = list(_COMMENT.finditer(markup, max(position - _COMMENT_REACH, 0), max(position, 0)))
    return bool(openings) and not _COMMENT_END.search(markup, openings[-1].end(), position)


def _credited(name: str, before: str, *, freemail: bool) -> ThirdParty | None:
    """The party that a credit or heading in `before` names for an address at the domain `name`."""
    text = fold(before.replace(INLINE, ""))
    cues = list(_CUE.finditer(text))
    if not cues:
        return None
    cue, between = cues[-1][0], text[cues[-1].end() :]
    is_chamber = cue.endswith("kammer")
    party = _PARTY.get(cue, ThirdParty.REGULATOR if is_chamber else ThirdParty.DESIGNER)
    # A small business is its own press office and data protection officer.
    if party == ThirdParty.ADVISER and freemail:
        return None
    if _OWN_AGAIN.search(between):
        return None
    # A footer's credit often stands just above the owner's own address, which is usually free mail.
    is_named = name.replace("-", "")[:6] in re.sub(r"\W", "", between) and not freemail
    if is_named:
        return party
    is_byline = cue.endswith(_BYLINE_ENDS) or re.fullmatch(_BARE_CREDIT, cue)
    reach = 0 if is_byline else 1 if freemail else _MAX_LINES
    is_near = between.count(BREAK) <= reach and "@" not in between
    return party if is_near and cue != "powered by" else None
