"""Completing a certificate chain that a server sends without its intermediates, as browsers do."""

import ssl
import warnings
from collections.abc import Awaitable, Callable
from contextlib import suppress

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509 import verification

from scrape_assets.net.guard import literal_address

_MOST_MISSING = 3
_ANY_AUTHORITY = verification.ExtensionPolicy.permit_all().require_present(
    x509.BasicConstraints, verification.Criticality.AGNOSTIC, None
)
_ANY_SERVER = verification.ExtensionPolicy.permit_all().require_present(
    x509.SubjectAlternativeName, verification.Criticality.AGNOSTIC, None
)
_READERS = (
    lambda data: [x509.load_der_x509_certificate(data)],
    x509.load_pem_x509_certificates,
    pkcs7.load_der_pkcs7_certificates,
)


class Issuers:
    """Adds to `context` only intermediates that are shown to lead to one of its roots."""

    def __init__(self, context: ssl.SSLContext) -> None:
        self._context = context
        # Some old roots break today's rules for serial numbers.
        with warnings.catch_warnings(action="ignore"):
            self._roots = [
                root for der in context.get_ca_certs(binary_form=True) for root in _read(der)
            ]

    async def complete(
        self, host: str, certificate: bytes, download: Callable[[str], Awaitable[bytes]]
    ) -> bool:
        """Fetch the issuers that the certificate names. Say whether the chain is whole now."""
        chain = _read(certificate)
        for _ in range(_MOST_MISSING):
            url = _issuer_url(chain[-1]) if chain else None
            if not (found := _read(await download(url)) if url else []):
                break
            chain += found
            if intermediates := self._verified(host, chain):
                pem = "".join(each.public_bytes(Encoding.PEM).decode() for each in intermediates)
                self._context.load_verify_locations(cadata=pem)
                return True
        return False

    def _verified(self, host: str, chain: list[x509.Certificate]) -> list[x509.Certificate]:
        if literal_address(host):
            return []
        try:
            policy = verification.PolicyBuilder().store(verification.Store(self._roots))
            # OpenSSL judges the chain afterwards, so only its signatures matter here.
            policy = policy.extension_policies(ca_policy=_ANY_AUTHORITY, ee_policy=_ANY_SERVER)
            verifier = policy.build_server_verifier(x509.DNSName(host))
            return verifier.verify(chain[0], chain[1:])[1:-1]
        except (verification.VerificationError, ValueError):
            return []


def _read(data: bytes) -> list[x509.Certificate]:
    for read in _READERS:
        with suppress(ValueError, x509.InvalidVersion):
            return read(data)
    return []


def _issuer_url(certificate: x509.Certificate) -> str | None:
    with suppress(x509.ExtensionNotFound, x509.DuplicateExtension, ValueError):
        ways = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess)
        for way in ways.value:
            url = str(way.access_location.value)
            if way.access_method == x509.OID_CA_ISSUERS and url.startswith("http"):
                return url
    return None
