import itertools
from datetime import UTC, datetime, timedelta

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.settings import Settings
from scrape_assets.demo.dns import Records
from scrape_assets.net import resolver
from scrape_assets.pipeline.validation import mail_dns
from scrape_assets_tests.pipeline.validation.conftest import listing

SHOP = "shop@wickerwell.example"
ZONE = "s3cretkey.dbl.example"


@pytest.fixture
def check(validate):
    def run(*addresses, **campaign):
        rows = [listing(website=None, email=address) for address in addresses]
        return validate(rows, **campaign).verdicts

    return run


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(resolver, "_SECONDS_PER_SERVER", 0.1)


@pytest.mark.parametrize(
    ("records", "status", "reason"),
    [
        (Records(mx=[(10, "mx.allwelcome.example")]), "domain_accepts_mail", "mx"),
        (Records(mx=[(0, "."), (10, "mx.host.example")]), "domain_accepts_mail", "mx"),
        (Records(a=["192.0.2.10"]), "domain_accepts_mail", "implicit_mx"),
        (Records(aaaa=["2001:db8::1"]), "domain_accepts_mail", "implicit_mx"),
        (Records(a=["192.0.2.10"], mx=[(0, ".")]), "no_mail", "null_mx"),
        (Records(mx=[(0, "localhost")]), "no_mail", "null_mx"),
        (Records(a=["10.0.0.1"]), "no_mail", "no_mail_server"),
        (Records(a=["127.0.0.1"], aaaa=["::1"]), "no_mail", "no_mail_server"),
        (Records(), "no_mail", "no_mail_server"),
        (None, "no_mail", "no_such_domain"),
        (Records(fault="servfail"), "unknown", "dns_failure"),
        (Records(fault="refused"), "unknown", "dns_failure"),
        (Records(fault="servfail", fault_types=["A"]), "unknown", "dns_failure"),
        (Records(mx=[(10, "mail2.mailinator.com")]), "disposable", "disposable_mx"),
        (Records(mx=[(10, "mx.yandex.net")]), "domain_accepts_mail", "mx"),
    ],
)
def test_what_dns_says_of_a_domain(check, dns, records, status, reason):
    dns.fallback = lambda name: records
    assert check(SHOP) == {SHOP: (status, reason)}


@pytest.mark.parametrize(
    ("address", "options", "status"),
    [
        ("a@mailinator.com", {}, "disposable"),
        ("a@box.yopmail.com", {}, "disposable"),
        ("a@consultant.com", {}, "domain_accepts_mail"),
        ("a@firm.msk.ru", {}, "domain_accepts_mail"),
        ("a@x.burner.example", {"disposable_domains": ["@Burner.example"]}, "disposable"),
        ("a@notburner.example", {"disposable_domains": ["burner.example"]}, "domain_accepts_mail"),
        ("a@other.example", {"disposable_domains": ["host.example"]}, "disposable"),
        ("a@mailinator.com", {"trusted_domains": ["mailinator.com"]}, "domain_accepts_mail"),
    ],
)
def test_disposable_domains(check, address, options, status):
    assert check(address, validation=options)[address][0] == status


def test_an_international_domain_is_asked_for_as_dns_spells_it(check, dns):
    assert check("info@bücher.example")["info@bücher.example"][1] == "mx"
    assert dns.queries == [("xn--bcher-kva.example", "MX")]


def test_a_domain_is_asked_for_once_across_addresses_runs_and_campaigns(check, dns):
    check(SHOP, "jo@wickerwell.example")
    assert check(SHOP, name="other") == {SHOP: ("domain_accepts_mail", "mx")}
    assert len(dns.queries) == 1


@pytest.mark.usefixtures("_impatient")
def test_a_timeout_is_unknown_and_is_asked_again_next_run(check, dns, told, monkeypatch):
    desk = "desk@ferncliffbooks.example"
    dns.records["ferncliffbooks.example"] = Records(fault="silence")
    assert check(desk) == {desk: ("unknown", "dns_timeout")}
    assert told == ["DNS gave no answer for 1 of 1 mail domains; the next run asks again."]
    dns.records.clear()
    monkeypatch.setattr(resolver, "_SECONDS_PER_SERVER", 10)
    assert check(desk) == {desk: ("domain_accepts_mail", "mx")}


@pytest.mark.usefixtures("_impatient")
def test_a_dead_resolver_is_not_asked_for_every_domain(check, dns, monkeypatch):
    monkeypatch.setattr(mail_dns, "_MOST_TIMEOUTS", 5)
    dns.fallback = lambda name: Records(fault="silence")
    verdicts = check(*(f"a@d{number}.example" for number in range(400)))
    assert set(verdicts.values()) == {("unknown", "dns_timeout")}
    assert len(set(dns.queries)) < 150


def test_an_offline_run_reuses_verdicts_of_any_age_and_asks_nobody(check, dns):
    check(SHOP)
    later = datetime.now(UTC) + timedelta(days=400)
    assert check(SHOP, "jo@new.example", options=RunOptions(offline=True), started_at=later) == {
        SHOP: ("domain_accepts_mail", "mx"),
        "jo@new.example": ("unknown", "not_checked"),
    }
    assert len(dns.queries) == 1


@pytest.mark.parametrize(
    ("mx", "days", "refresh", "questions"),
    [
        ("mx.host.example", 29, False, 1),
        ("mx.host.example", 31, False, 2),
        ("mx.host.example", 0, True, 2),
        (".", 0.5, False, 1),
        (".", 2, False, 2),
    ],
)
def test_when_a_verdict_is_asked_for_again(check, dns, mx, days, refresh, questions):
    dns.fallback = lambda name: Records(mx=[(0, mx)])
    check(SHOP)
    later = datetime.now(UTC) + timedelta(days=days)
    check(SHOP, options=RunOptions(refresh=refresh), started_at=later)
    assert len(dns.queries) == questions


def test_an_interrupted_run_keeps_the_verdicts_it_had(check, dns, monkeypatch):
    ask, calls = mail_dns.MailDns.mail_route, itertools.count()

    async def interrupted(self, domain):
        if next(calls) == 150:
            raise InterruptedError
        return await ask(self, domain)

    addresses = [f"a@d{number}.example" for number in range(200)]
    with monkeypatch.context() as patch:
        patch.setattr(mail_dns.MailDns, "mail_route", interrupted)
        with pytest.raises(InterruptedError):
            check(*addresses)
    verdicts = check(*addresses, options=RunOptions(offline=True))
    assert list(verdicts.values()).count(("domain_accepts_mail", "mx")) > 50


@pytest.mark.parametrize(
    ("answer", "reason", "is_warned"),
    [
        (Records(a=["127.0.1.2"]), "blocklisted", False),
        (Records(a=["127.0.0.64"]), "blocklisted", False),
        (None, "mx", False),
        (Records(a=["127.0.1.102"]), "mx", False),
        (Records(a=["127.255.255.254"]), "mx", True),
        (Records(a=["127.0.1.255"]), "mx", True),
        (Records(a=["127.0.0.1"]), "mx", True),
        (Records(a=["192.0.2.1"]), "mx", True),
        (Records(fault="servfail"), "mx", True),
    ],
)
def test_a_blocklists_error_is_never_a_listing(check, dns, home, told, answer, reason, is_warned):
    address = "shop@mail.wickerwell.example"
    dns.records["mail.wickerwell.example"] = Records(mx=[(10, "mx.host.example")])
    dns.fallback = {f"wickerwell.example.{ZONE}": answer}.get
    assert check(address, settings=Settings(blocklist_zone=ZONE))[address][1] == reason
    assert bool(told) == is_warned
    assert b"s3cretkey" not in (home.root / "cache" / "verdicts.sqlite").read_bytes()
