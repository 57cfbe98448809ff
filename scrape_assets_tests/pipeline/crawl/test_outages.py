"""Faults on our side abort the run; faults on the sites' side never do."""

import errno
import socket

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.core.errors import AbortError
from scrape_assets.core.settings import Settings
from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply
from scrape_assets.net import dialer, resolver
from scrape_assets_tests.pipeline.crawl.conftest import shop

SOON = {"site_deadline": 0.5}
OFFLINE = RunOptions(offline=True)


def shops(web, count, name="shop", routes=None):
    hosts = [f"{name}{number}.example" for number in range(count)]
    return [web.add(host, routes or shop(host)) for host in hosts]


def fail_connections(monkeypatch, code, *, after=0):
    """Stands for the machine's network, which a test cannot really switch off."""
    connect, calls = dialer._open, []

    async def failing(address, port):
        calls.append(address)
        if len(calls) > after:
            raise OSError(code, errno.errorcode[code])
        return await connect(address, port)

    monkeypatch.setattr(dialer, "_open", failing)


@pytest.mark.parametrize(("fault", "count"), [("silence", 4), ("silence", 60), ("servfail", 60)])
def test_resolver_that_is_down_aborts_and_stores_nothing(crawl, web, dns, fault, count):
    urls = shops(web, count)
    dns.fallback = lambda name: Records(fault=fault)
    with pytest.raises(AbortError, match="DNS resolver seems to be down"):
        crawl(*urls, net=SOON)
    assert set(crawl(*urls, options=OFFLINE).statuses) == {"not_crawled"}


def test_network_that_fails_midway_aborts_and_keeps_what_was_read(crawl, web, monkeypatch):
    urls = shops(web, 60)
    fail_connections(monkeypatch, errno.ENETUNREACH, after=10)
    with pytest.raises(AbortError, match="network seems to be down"):
        crawl(*urls, settings=Settings(sites_at_once=4))
    statuses = crawl(*urls, options=OFFLINE).statuses
    assert statuses.count("ok") == 10
    assert statuses.count("not_crawled") >= 47


def test_running_out_of_files_aborts(crawl, web, monkeypatch):
    fail_connections(monkeypatch, errno.EMFILE)
    with pytest.raises(AbortError, match="cannot open a connection"):
        crawl(*shops(web, 1))


def test_names_that_do_not_exist_are_answers_while_one_does(crawl, web):
    gone, live = shops(web, 60, "gone"), shops(web, 1)
    assert crawl(*gone[:30], *live).statuses.count("dead") == 30
    # Now it is the site of the earlier run that vouches, and then none is needed.
    assert crawl(*gone, *live).statuses.count("dead") == 60
    assert crawl(*gone).statuses == ["dead"] * 60


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda name: None, "says that no name exists"),
        (lambda name: Records(a=["10.0.0.1"]), "private address for every name"),
        (lambda name: Records(a=[f"198.18.0.{len(name)}"]), "private address for every name"),
    ],
)
@pytest.mark.parametrize(("count", "was_read"), [(5, False), (3, True)])
def test_resolver_that_lies_aborts_and_changes_nothing(
    crawl, web, dns, answer, cause, count, was_read
):
    urls, healthy = shops(web, count), dns.fallback
    before = crawl(*urls, options=RunOptions(offline=not was_read))
    dns.fallback = answer
    with pytest.raises(AbortError, match=cause):
        crawl(*urls, options=RunOptions(refresh=True))
    assert crawl(*urls, options=OFFLINE).pages.equals(before.pages)
    dns.fallback = healthy
    assert len(crawl(*urls).addresses) == count


@pytest.mark.parametrize(
    ("fault", "cause"), [("refused", "refuses"), ("servfail", "down"), ("silence", "down")]
)
def test_one_site_is_enough_to_tell_a_resolver_that_answers_nothing(
    crawl, web, dns, monkeypatch, fault, cause
):
    monkeypatch.setattr(resolver, "_SECONDS_PER_SERVER", 0.1)
    monkeypatch.setattr(resolver, "_SECONDS_AFTER_REFUSAL", 0)
    dns.fallback = lambda name: Records(fault=fault, fault_types=("A", "NS"))
    with pytest.raises(AbortError, match=f"DNS resolver .*{cause}"):
        crawl(*shops(web, 1), net=SOON)


def test_a_few_silent_sites_are_results(crawl, web, dns):
    dns.records |= {f"lame{n}.example": Records(fault="servfail") for n in range(4)}
    dns.records |= {f"www.lame{n}.example": Records(fault="servfail") for n in range(4)}
    assert crawl(*shops(web, 4, "lame")).statuses == ["http_error"] * 4


def test_many_silent_sites_are_results_while_others_answer(crawl, web, dns):
    urls = shops(web, 30, "hang", {"*": CannedReply(fault="hang")}) + shops(web, 30, "mute")
    dns.records |= {f"mute{n}.example": Records(fault="silence") for n in range(30)}
    assert crawl(*urls, net=SOON).statuses == ["timeout"] * 60
    # The next run has only the silent ones to try, which is no sign of an outage.
    assert crawl(*urls[30:], net=SOON).statuses == ["timeout"] * 30


def test_site_from_an_earlier_run_vouches_for_our_side(crawl, web, dns):
    known = shops(web, 1)
    crawl(*known)
    dns.records |= {f"mute{n}.example": Records(fault="silence") for n in range(30)}
    assert crawl(*known, *shops(web, 30, "mute"), net=SOON).statuses.count("timeout") == 30


def test_refusal_by_nearly_every_site_aborts(crawl, web):
    with pytest.raises(AbortError, match="nearly every site refuses us"):
        crawl(*shops(web, 50, routes={"*": CannedReply(status=403)}))


def test_refusals_that_end_first_do_not_abort(crawl, web):
    refusing = shops(web, 60, "shut", {"*": CannedReply(status=403)})
    slower = shops(web, 60, routes={"*": lambda request: CannedReply(request.host, delay=0.2)})
    assert crawl(*refusing, *slower, crawl={"max_pages": 1}).report["block_rate"] == 0.5
    assert crawl(*refusing).report["block_rate"] == 1


def test_sites_that_accept_and_never_shake_hands_are_results(crawl):
    with socket.create_server(("127.0.0.1", 0)) as tarpit:
        urls = [f"https://tar{n}.example:{tarpit.getsockname()[1]}/" for n in range(5)]
        assert crawl(*urls, net=SOON).statuses == ["timeout"] * 5
