"""Names the service that takes a domain's mail, by its MX hosts."""

from collections.abc import Iterable

from scrape_assets.core.urls import listed_host

_DOMAINS = {
    "google": "google.com googlemail.com",
    "microsoft": "outlook.com mx.microsoft hotmail.com",
    "yahoo": "yahoodns.net",
    "apple": "icloud.com",
    "zoho": "zoho.com zoho.eu zoho.in zohomail.com",
    "proton": "protonmail.ch",
    "fastmail": "messagingengine.com",
    "godaddy": "secureserver.net",
    "ionos": "ionos.com ionos.de ionos.co.uk ionos.es ionos.fr 1and1.com kundenserver.de",
    "strato": "rzone.de",
    "ovh": "ovh.net",
    "gandi": "gandi.net",
    "orange": "orange.fr",
    "aruba": "aruba.it",
    "all-inkl": "kasserver.com",
    "hetzner": "your-server.de",
    "gmx": "gmx.net web.de",
    "telekom": "t-online.de",
    "transip": "transip.email",
    "one.com": "one.com",
    "infomaniak": "infomaniak.ch",
    "hostinger": "hostinger.com",
    "namecheap": "privateemail.com registrar-servers.com",
    "titan": "titan.email",
    "rackspace": "emailsrvr.com",
    "locaweb": "locaweb.com.br",
    "yandex": "yandex.net yandex.ru",
    "amazon": "amazonaws.com",
    "cloudflare": "mx.cloudflare.net",
    "proofpoint": "pphosted.com ppe-hosted.com",
    "mimecast": "mimecast.com",
    "barracuda": "barracudanetworks.com",
}
_PROVIDERS = {domain: name for name, domains in _DOMAINS.items() for domain in domains.split()}


def mail_provider(mail_hosts: Iterable[str]) -> str | None:
    domains = (listed_host(host.lower().rstrip("."), _PROVIDERS) for host in mail_hosts)
    return next((_PROVIDERS[domain] for domain in domains if domain), None)
