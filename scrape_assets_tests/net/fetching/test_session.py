import asyncio

import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets.net import pacing
from scrape_assets.net.deadline import Deadline
from scrape_assets.net.session import HttpSession
from scrape_assets_tests.loopback_web import gaps

HOST = "api.example"


def getting(*urls, **options):
    async def work(client):
        with HttpSession(client, HOST) as session:
            return await asyncio.gather(*(session.get(url, **options) for url in urls))

    return work


def test_many_urls_of_one_host_go_one_at_a_time(with_client, web, dns):
    web.add(HOST, {"*": lambda request: CannedReply(request.path, content_type="application/json")})
    paths = [f"/items/{number}" for number in range(10)]
    fetched = with_client(getting(*(web.url(HOST, path) for path in paths)), requests_per_second=20)
    assert [each.body.decode() for each in fetched] == paths
    assert web.paths(HOST) == ["/robots.txt", *paths]
    assert min(gaps(web.log)) >= 0.05
    assert dns.queries == [(HOST, "A")]


def test_extra_headers_and_credentials_stay_with_their_origin(with_client, web):
    other = web.add("other.example", {"/": "Moved here"})
    url = web.add(HOST, {"/": redirect(other.replace("//", "//ann:secret@"))})
    [fetched] = with_client(getting(url, headers={"Authorization": "Bearer key"}))
    assert fetched.url == other
    assert [(r.host, r.path) for r in web.log if "authorization" in r.headers] == [(HOST, "/")]


def test_header_with_a_line_break_is_not_sent(with_client, web):
    [fetched] = with_client(getting(web.add(HOST, {"/": "Hi"}), headers={"X-Key": "a\r\nb: c"}))
    assert "line break" in fetched.error.reason
    assert web.paths(HOST) == ["/robots.txt"]


@pytest.mark.parametrize(("limit", "kind"), [(6_000_000, None), (5_999_999, "too_large")])
def test_size_limit_is_the_callers(with_client, web, limit, kind):
    [fetched] = with_client(getting(web.add(HOST, {"/": b"x" * 6_000_000}), max_bytes=limit))
    assert (fetched.error and fetched.error.kind) == kind


def test_circuit_opens_after_ten_failures_and_one_probe_closes_it(with_client, web, monkeypatch):
    monkeypatch.setattr(pacing, "OPEN_SECONDS", 1)
    url = web.add(HOST, {"/": [CannedReply(status=503)] * 10 + ["Back"]})

    async def work(client):
        with HttpSession(client, "failing", deadline=Deadline(60)) as session:
            kinds = [(await session.get(url)).error.kind for _ in range(5)]
        assert kinds == ["http_503"] * 3 + ["circuit_open"] * 2
        assert web.paths(HOST).count("/") == 10
        with HttpSession(client, "neighbour", deadline=Deadline(60)) as session:
            return await session.get(url)

    assert with_client(work).body == b"Back"
    assert gaps(web.log)[-1] >= 0.99


def test_failed_probe_opens_the_circuit_again():
    circuit = pacing.Breaker()
    for _ in range(10):
        assert circuit.rest_left(0) == 0
        circuit.record(failed=True, now=0)
    assert (circuit.rest_left(1), circuit.rest_left(30)) == (29, 0)
    circuit.record(failed=True, now=30)
    assert circuit.rest_left(30) == 30


def test_unreadable_certificate_file_is_named(with_client, web, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "missing.pem")
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        with_client(getting(web.url("secure.example", secure=True)))
