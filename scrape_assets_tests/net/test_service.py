import threading
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.demo.web import CannedReply, Web, redirect
from scrape_assets.net import service
from scrape_assets.net.service import Service, ServiceClient, with_path
from scrape_assets.net.usage import Allowance, AllowanceSpentError, Meter


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(service, "sleep", asked.append)
    return asked


def get(url, *, offline=False, meter=None, silence_seconds=60):
    maps = Service(name="Maps", silence_seconds=silence_seconds)
    with ServiceClient(maps, user_agent="scrape-assets/1", offline=offline, meter=meter) as client:
        return client.request("GET", url).body


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        (CannedReply(status=502), 1),
        (CannedReply(status=503, headers={"Retry-After": "7"}), 7),
        (CannedReply(status=429, headers={"Retry-After": "soon"}), 1),
        (CannedReply(fault="reset"), 1),
        (CannedReply("half of it", fault="cut"), 1),
        (CannedReply("not gzip", headers={"Content-Encoding": "gzip"}), 1),
    ],
)
def test_a_passing_fault_is_retried(web, pauses, fault, pause):
    assert get(web.add(web.address, {"/": [fault, "found"]})) == b"found"
    assert pauses == [pause]


def test_a_lasting_fault_aborts_without_showing_the_rest_of_the_url(web, pauses):
    url = web.add(web.address, {"/": CannedReply(status=500)}).replace("//", "//me:secret@")
    with pytest.raises(
        AbortError, match=r"Maps at 127.0.0.1:\d+ keeps answering HTTP 500"
    ) as raised:
        get(f"{url}?key=secret")
    assert "secret" not in str(raised.value)
    assert pauses == [1, 2, 4, 8]


def test_a_silent_server_aborts(web):
    with pytest.raises(AbortError, match="does not answer in time"):
        get(web.add(web.address, {"/": CannedReply(fault="hang")}), silence_seconds=0.02)


def test_a_long_retry_after_is_obeyed_by_giving_up(web):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    with pytest.raises(AbortError, match=r"left alone for 1\d\d minutes"):
        get(web.add(web.address, {"/": CannedReply(status=429, headers={"Retry-After": later})}))
    assert len(web.log) == 1


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_REPLY_BYTES", "sent more than"), ("_DEADLINE_SECONDS", "too slow")]
)
def test_an_endless_reply_is_cut_off(web, monkeypatch, limit, message):
    monkeypatch.setattr(service, limit, 0)
    with pytest.raises(AbortError, match=message):
        get(web.add(web.address, {"/": CannedReply(fault="drip")}))


def test_a_redirect_loop_aborts(web):
    with pytest.raises(AbortError, match="TooManyRedirects"):
        get(web.add(web.address, {"/": redirect("/")}))


def test_offline_only_a_literal_loopback_address_is_asked(web):
    named = web.add("localhost", {"/": "found"})
    literal = web.add(web.address, {"/": "found", "/away": redirect(named)})

    assert get(literal, offline=True) == b"found"
    for url in (named, f"{literal}away"):
        with pytest.raises(AbortError, match="an offline run cannot ask Maps at localhost"):
            get(url, offline=True)
    assert not web.requests("localhost")


def test_a_bad_certificate_file_is_named(web, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "missing.pem")
    with pytest.raises(InputError, match="SSL_CERT_FILE"):
        get(web.add(web.address, {"/": "found"}))


@pytest.mark.parametrize("limit", [{"requests": 2}, {"received_bytes": 6}])
def test_an_allowance_is_shared_and_starts_afresh_each_period(web, home, limit):
    url = web.add(web.address, {"/": "found"})

    def get_on(day):
        allowance = Allowance(period=day, when_spent="spent", **limit)
        return get(url, meter=Meter(home, "service", allowance))

    get_on("Monday")
    get_on("Monday")
    with pytest.raises(AllowanceSpentError, match="spent"):
        get_on("Monday")
    get_on("Tuesday")
    assert len(web.log) == 3


def test_runs_that_share_a_service_take_turns(web, home):
    url = web.add(web.address, {"/": CannedReply(delay=0.05)})
    meters = [Meter(home, "service", Allowance(gap_seconds=0.05)) for _ in range(3)]
    threads = [threading.Thread(target=get, args=[url], kwargs={"meter": each}) for each in meters]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    first, second, third = (request.at for request in web.log)
    assert min(second - first, third - second) > 0.09


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://api", "http://api/api/interpreter"),
        ("http://a.example/api/", "http://a.example/api/interpreter"),
        ("http://a.example/osm?key=1", "http://a.example/osm/api/interpreter?key=1"),
        ("http://a.example/osm/api/interpreter", "http://a.example/osm/api/interpreter"),
    ],
)
def test_a_well_known_path_is_completed(url, expected):
    assert with_path(url, "api", "interpreter") == expected
