"""Recognises disposable-mail, platform and regulator domains."""

import re
from collections.abc import Collection, Iterable

from disposable_email_domains import blocklist as curated_disposable
from MailChecker import MailChecker

from scrape_assets.core.campaign.options import ValidationOptions
from scrape_assets.core.free_mail import is_freemail
from scrape_assets.core.status import ThirdParty
from scrape_assets.core.urls import listed_host, registered_domain
from scrape_assets.pages.keywords import words

# By name alone, since most have a domain in every country.
_PLATFORMS = words("""
    wix wixpress squarespace shopify weebly wordpress automattic godaddy secureserver jimdo
    webflow webnode site123 strikingly hostinger ionos 1and1 1und1 strato ovh ovhcloud hetzner
    bluehost hostgator siteground dreamhost namecheap wpengine kinsta infomaniak all-inkl
    o2switch gandi hosteurope domainfactory mittwald cloudflare netlify vercel bigcommerce
    prestashop woocommerce themeforest envato sedo afternic hugedomains domainsbyproxy
    google facebook fb instagram twitter linkedin tiktok pinterest youtube microsoft
    mailchimp hubspot sendgrid klaviyo brevo zendesk sentry paypal stripe klarna sumup squareup
    yelp tripadvisor booking airbnb expedia opentable thefork resy toasttab doordash grubhub
    ubereats deliveroo just-eat lieferando wolt doctolib zocdoc treatwell fresha booksy
    mindbodyonline calendly eventbrite etsy ebay yell yellowpages hibu thryv linktr
    cookiebot onetrust usercentrics iubenda termly trustpilot trustedshops e-recht24
""")

_REGULATORS = re.compile(
    r"""(^|\.)(
        ico\.org\.uk | fca\.org\.uk | sra\.org\.uk | cqc\.org\.uk | gdc-uk\.org | cnil\.fr
        | aepd\.es | agpd\.es | garanteprivacy\.it | gpdp\.it | dataprotection\.ie
        | dataprotection\.gov\.cy | dpa\.gr | autoriteitpersoonsgegevens\.nl | apd-gba\.be
        | dsb\.gv\.at | edoeb\.admin\.ch | bfdi\.bund\.de | bafin\.de | imy\.se | cnpd\.(pt|lu)
        | datatilsynet\.(dk|no) | uodo\.gov\.pl | uoou\.(gov\.)?cz | oaic\.gov\.au | priv\.gc\.ca
        | ftc\.gov | dca\.ca\.gov | hhs\.gov | europa\.eu
        | (lda|ldi|lfd|lfdi|datenschutz)[.-][a-z.-]+\.de
        | [a-z-]*(ombudsman|schlichtung|(aerzte|apotheker|anwalts)kammer)[a-z-]*\.[a-z.]+
        | verbraucher-schlichter\.de
    )$""",
    re.VERBOSE,
)


def known_outsider(domain: str) -> ThirdParty | None:
    """The kind of third party, if `domain` belongs to a known platform or regulator."""
    if _REGULATORS.search(domain):
        return ThirdParty.REGULATOR
    if _PLATFORMS.isdisjoint(domain.split(".")[:-1]):
        return None
    name = registered_domain(domain).partition(".")[0]
    return ThirdParty.PLATFORM if name in _PLATFORMS else None


def is_disposable(domain: str, options: ValidationOptions) -> bool:
    if listed_host(domain, options.trusted_domains):
        return False
    if listed_host(domain, options.disposable_domains) or _owner_is_in(domain, curated_disposable):
        return True
    # The wider list also holds some lasting free-mail services.
    return _owner_is_in(domain, MailChecker.blacklist) and not is_freemail(domain)


def serves_disposable_mail(mail_hosts: Iterable[str], options: ValidationOptions) -> bool:
    # The wider list is left out: it holds forwarders and hosts that real businesses use.
    return any(
        listed_host(host, options.disposable_domains) or _owner_is_in(host, curated_disposable)
        for host in mail_hosts
        if not listed_host(host, options.trusted_domains)
    )


def _owner_is_in(domain: str, listed: Collection[str]) -> bool:
    """Like `listed_host`, but a listed public suffix (`msk.ru`) says nothing of names under it."""
    if not listed_host(domain, listed):
        return False
    owner = registered_domain(domain)
    while domain not in listed and domain != owner and "." in domain:
        domain = domain.partition(".")[2]
    return domain in listed
