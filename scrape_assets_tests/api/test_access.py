import re
import stat
from types import SimpleNamespace

import pytest
from fastapi.routing import iter_route_contexts
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from scrape_assets.api import access, app
from scrape_assets.api.access import Credentials
from scrape_assets.api.server import serving
from scrape_assets.core.errors import InputError
from scrape_assets.operations.store import Store


def socket_to(served, **options):
    return connect(f"{served.url.replace('http', 'ws')}/api/progress", proxy=None, **options)


def test_every_route_but_health_refuses_a_missing_or_wrong_token(stranger, service):
    routes = {
        (method, re.sub(r"{\w+}", "1", route.path))
        for route in iter_route_contexts(app.routes_only().routes)
        for method in route.methods or ()
    }
    hidden_ones = {"/api/docs", "/api/openapi.json", "/api/login", "/api/exports/1/file"}
    assert hidden_ones < {path for _, path in routes}

    for given in ("", "Bearer", "Bearer wrong", f"Basic {service.token}", service.token):
        answered = {
            (method, path)
            for method, path in routes
            if stranger.request(method, path, headers={"Authorization": given}).status_code != 401
        }
        assert answered == {("GET", "/api/health"), ("GET", "/api/login")}
    assert stranger.get("/api/health").json() == {"status": "ok"}


def test_the_websocket_needs_the_token_and_our_origin(served, service):
    bearer = {"Authorization": f"Bearer {service.token}"}
    for options in ({}, {"additional_headers": bearer, "origin": "http://other.example"}):
        with pytest.raises(InvalidStatus, match="403"), socket_to(served, **options):
            pass
    with socket_to(served, additional_headers=bearer, origin=served.url) as socket:
        assert socket.recv() == '{"campaigns":[],"published_at":null}'


def test_the_link_logs_in_and_neither_it_nor_the_cookie_holds_the_token(served, stranger, service):
    reply = stranger.get(served.login_link)

    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    cookie = reply.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert service.token not in cookie + served.login_link
    assert stranger.get("/api/campaigns").json() == []
    assert stranger.post("/api/session").status_code == 401
    kept = {"Cookie": cookie.partition(";")[0]}
    with socket_to(served, additional_headers=kept) as socket:
        socket.recv()
        stranger.delete("/api/session")
        service.campaigns.path("new").parent.mkdir(exist_ok=True)
        service.campaigns.path("new").write_text("")
        with pytest.raises(ConnectionClosed):
            socket.recv()
    assert stranger.get("/api/campaigns", headers=kept).status_code == 401
    key = served.context.credentials.login_key
    assert stranger.get("/api/campaigns", params={"key": key}).status_code == 401
    assert stranger.get("/api/login?key=öld").headers["location"] == "/?link=stale"
    assert not stranger.cookies
    stranger.post("/api/session", headers={"Authorization": f"Bearer {service.token}"})
    assert stranger.get("/api/campaigns").status_code == 200


def test_a_session_survives_a_restart_but_not_a_new_token_or_its_time(monkeypatch, home):
    def admits(token, cookie):
        credentials = Credentials(token, home)
        request = SimpleNamespace(headers={}, cookies={credentials.cookie_name: cookie})
        return credentials.admit(request)

    cookie = Credentials("one", home).new_session()
    assert admits("one", cookie)
    assert not admits("two", cookie)
    assert not admits("one", f"9{cookie}")
    monkeypatch.setattr(access, "SESSION_SECONDS", -1)
    assert not admits("one", Credentials("one", home).new_session())


def test_host_and_origin_are_checked(monkeypatch, request):
    monkeypatch.setenv("SCRAPE_ASSETS_ALLOWED_HOSTS", "Leads.example, other.example:8443")
    api, served = request.getfixturevalue("api"), request.getfixturevalue("served")
    expected = [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "leads.example", "Origin": "https://leads.example"}, 200),
        ({"Host": "other.example:8443"}, 200),
        ({"Origin": served.url}, 200),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.rebound.example"}, 400),
        ({"Host": "rebound.example@localhost"}, 400),
        ({"Host": "[::1"}, 400),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ]
    assert [
        (each, api.get("/health", headers=each).status_code) for each, _ in expected
    ] == expected


def test_the_token_is_made_once_and_private_unless_it_is_set(home, monkeypatch):
    assert Store().token == Store().token == (home.root / "token").read_text()
    assert stat.S_IMODE((home.root / "token").stat().st_mode) == 0o600
    monkeypatch.setenv("SCRAPE_ASSETS_TOKEN", "chosen")
    assert Store().token == "chosen"


def test_static_files_are_open_and_stay_inside_their_folder(monkeypatch, tmp_path, request):
    (tmp_path / "static").mkdir()
    (tmp_path / "static" / "index.html").write_text("the dashboard")
    (tmp_path / "outside.txt").write_text("private")
    monkeypatch.setattr(app, "STATIC", tmp_path / "static")
    stranger, api = request.getfixturevalue("stranger"), request.getfixturevalue("api")
    as_page = {"Accept": "text/html"}

    for path in ("/", "/campaigns/shops/leads"):
        reply = stranger.get(path, headers=as_page)
        assert reply.text == "the dashboard"
        assert "default-src 'self'" in reply.headers["content-security-policy"]
    assert stranger.get("/%2e%2e/outside.txt").status_code == 404
    assert api.get("/nothing").status_code == 404


def test_the_reference_page_loads_only_our_own_files(served, page):
    asked, complaints = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.request.get(served.login_link, max_redirects=0)
    page.goto(f"{served.url}/api/docs")

    page.get_by_text("List Campaigns").wait_for()
    assert [url for url in asked if not url.startswith((served.url, "data:"))] == []
    assert complaints == []


def test_a_port_in_use_is_named(served, service):
    port = int(served.url.rpartition(":")[2])
    with pytest.raises(InputError, match=f"port {port}"), serving(service, port=port):
        pass
