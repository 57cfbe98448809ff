"""A resolver that lies or fails costs no address, and leaves no verdict behind."""

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import AbortError
from scrape_assets.demo.dns import Records
from scrape_assets.demo.limits import RateLimit
from scrape_assets.net import resolver
from scrape_assets_tests.pipeline.validation.conftest import SITE, listing

REFRESH, OFFLINE = RunOptions(refresh=True), RunOptions(offline=True)
TAKES_MAIL = Records(mx=[(10, "mx.host.example")])
GOOD = {("domain_accepts_mail", "mx")}
BAD_DAYS = {
    "says that no name exists": None,
    "private address for every name": Records(a=["10.0.0.1"]),
    "refuses our questions": Records(fault="refused", fault_types=("MX", "A", "NS")),
}


@pytest.fixture
def check(validate, monkeypatch):
    monkeypatch.setattr(resolver, "_SECONDS_AFTER_REFUSAL", 0)

    def run(count, **campaign):
        rows = [listing(website=None, email=f"a@d{number}.example") for number in range(count)]
        return set(validate(rows, **campaign).verdicts.values())

    return run


@pytest.mark.parametrize("cause", BAD_DAYS)
@pytest.mark.parametrize(("count", "was_checked"), [(5, False), (3, True)])
def test_a_bad_day_aborts_and_leaves_no_verdict(check, dns, cause, count, was_checked):
    before = check(count, options=RunOptions(offline=not was_checked))
    dns.fallback = lambda name: BAD_DAYS[cause]
    with pytest.raises(AbortError, match=cause):
        check(count, options=REFRESH)
    assert check(count, options=OFFLINE) == before
    dns.fallback = lambda name: TAKES_MAIL
    assert check(count) == GOOD


def test_a_refusing_resolver_aborts_a_list_of_one(check, dns):
    dns.fallback = lambda name: BAD_DAYS["refuses our questions"]
    with pytest.raises(AbortError, match="refuses"):
        check(1)


def test_in_a_short_list_bad_news_without_proof_replaces_nothing(check, dns):
    check(1)
    dns.fallback = lambda name: None
    unproven = {("unknown", "dns_failure"), ("no_mail", "no_such_domain")}
    assert check(2, options=REFRESH) == unproven
    dns.fallback = lambda name: TAKES_MAIL
    assert check(2) == GOOD


@pytest.mark.parametrize(
    "alive", [{SITE: Records(a=["192.0.2.1"])}, {"d0.example": TAKES_MAIL}], ids=["site", "domain"]
)
def test_bad_news_is_believed_while_another_name_exists(check, dns, alive):
    check(6)
    dns.fallback = alive.get
    assert check(6, options=REFRESH) - GOOD == {("no_mail", "no_such_domain")}
    dns.queries.clear()
    check(6)
    assert dns.queries == []


def test_an_address_made_up_for_a_missing_name_lasts_one_run(check, dns):
    dns.fallback = lambda name: Records(a=["192.0.2.1"])
    assert check(1) == {("domain_accepts_mail", "implicit_mx")}
    dns.fallback = {SITE: Records(a=["192.0.2.1"])}.get
    assert check(1) == {("no_mail", "no_such_domain")}


@pytest.mark.no_cover
def test_a_resolver_that_drops_questions_leaves_no_domain_unknown(check, dns, monkeypatch):
    monkeypatch.setattr(resolver, "_SECONDS_PER_SERVER", 0.4)
    dns.limit = RateLimit(50)
    assert check(150) == GOOD
    assert dns.limit.refused > 0
