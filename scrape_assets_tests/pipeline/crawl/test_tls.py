"""Servers whose TLS is old or badly set up, and that browsers read all the same."""

import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    pkcs7,
)

from scrape_assets.demo.web import CannedReply, Web, redirect

HOSTS = ("a.example", "b.example")
HOME_ONLY = {"max_pages": 1}


class Certified:
    """A key and its certificate. `hosts` makes it a server's; `url` is where its issuer's is."""

    def __init__(self, name, issuer=None, *, url=None, hosts=(), key=None, issuer_name=None):
        self.key = key or ec.generate_private_key(ec.SECP256R1())
        self.name, now = name, datetime.now(UTC)
        issuer = issuer or self
        builder = x509.CertificateBuilder(
            x509.Name.from_rfc4514_string(f"CN={issuer_name or issuer.name}"),
            x509.Name.from_rfc4514_string(f"CN={name}"),
            self.key.public_key(),
            x509.random_serial_number(),
            now - timedelta(days=1),
            now + timedelta(days=1),
        ).add_extension(x509.BasicConstraints(not hosts, None), critical=True)
        if hosts:
            names = x509.SubjectAlternativeName(map(x509.DNSName, hosts))
            builder = builder.add_extension(names, critical=False)
        if url:
            way = x509.AccessDescription(x509.OID_CA_ISSUERS, x509.UniformResourceIdentifier(url))
            builder = builder.add_extension(x509.AuthorityInformationAccess([way]), critical=False)
        self.certificate = builder.sign(issuer.key, hashes.SHA256())
        self.der, self.pem = map(self.certificate.public_bytes, (Encoding.DER, Encoding.PEM))


@pytest.fixture
def root(web, tmp_path):
    root = Certified("Root")
    (tmp_path / "authority.pem").write_bytes(root.pem)
    return root


@pytest.fixture
def serve(tmp_path):
    def start(leaf, ciphers=None):
        key = leaf.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (tmp_path / "leaf.pem").write_bytes(key + leaf.pem)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(tmp_path / "leaf.pem")
        if ciphers:
            tls.maximum_version = ssl.TLSVersion.TLSv1_2
            tls.set_ciphers(ciphers)
        server = stack.enter_context(Web(tls=tls))
        for host in HOSTS:
            server.add(host, {"/": f"<p>Write to info@{host}</p>"})
        return server, [server.url(host, secure=True) for host in HOSTS]

    with ExitStack() as stack:
        yield start


def file(data):
    return CannedReply(data, content_type="application/pkix-cert")


@pytest.mark.parametrize("cipher", ["AES128-GCM-SHA256", "ECDHE-RSA-AES128-SHA", "AES256-SHA"])
def test_old_ciphers(crawl, root, serve, cipher):
    leaf = Certified("a", root, hosts=HOSTS, key=rsa.generate_private_key(65537, 2048))
    assert crawl(*serve(leaf, cipher)[1], crawl=HOME_ONLY).statuses == ["ok", "ok"]


@pytest.mark.parametrize(
    "encode",
    [
        lambda issuer: issuer.der,
        lambda issuer: issuer.pem,
        lambda issuer: pkcs7.serialize_certificates([issuer.certificate], Encoding.DER),
    ],
    ids=["der", "pem", "pkcs7"],
)
def test_missing_intermediates_are_fetched_once(crawl, web, root, serve, encode):
    upper = Certified("Upper", root)
    lower = Certified("Lower", upper, url=web.url("ca.example", "/upper"))
    files = {
        "/upper": file(encode(upper)),
        "/old": redirect("/lower"),
        "/lower": file(encode(lower)),
    }
    web.add("ca.example", files)
    _, urls = serve(Certified("a", lower, hosts=HOSTS, url=web.url("ca.example", "/old")))
    assert crawl(*urls, crawl=HOME_ONLY).addresses == ["info@a.example", "info@b.example"]
    assert web.paths("ca.example") == ["/old", "/lower", "/upper"]


@pytest.mark.parametrize(
    "case", ["own-root", "own-root-in-other-case", "other-root", "other-host", "no-certificate"]
)
def test_a_fetched_certificate_earns_no_trust_by_itself(crawl, web, root, serve, case):
    issuer = {
        "own-root": Certified("Mine"),
        "own-root-in-other-case": Certified("Mine", issuer_name="MINE"),
        "other-root": Certified("Mine", Certified("Root")),
    }.get(case, Certified("Issuer", root))
    url = web.add(
        "ca.example", {"/": file(b"\x30junk" if case == "no-certificate" else issuer.der)}
    )
    hosts = ("c.example",) if case == "other-host" else HOSTS
    server, urls = serve(Certified("a", issuer, hosts=hosts, url=url))
    assert "bad certificate" in crawl(*urls).home(urls[0])["reason"]
    assert server.log == []


def test_the_issuers_address_is_guarded(crawl, root, serve):
    issuer = Certified("Issuer", root)
    with Web(address="127.0.0.2") as inner:
        url = inner.add("127.0.0.2", {"/": file(issuer.der)})
        _, urls = serve(Certified("a", issuer, hosts=HOSTS, url=url))
        assert crawl(*urls).statuses == ["http_error"] * 2
        assert inner.log == []
