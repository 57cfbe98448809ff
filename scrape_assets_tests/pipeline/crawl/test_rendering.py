"""Sites that need JavaScript, in a real browser."""

import pytest

from scrape_assets.demo.web import CannedReply, Web
from scrape_assets.pipeline.crawl import shard
from scrape_assets_tests.loopback_web import gaps
from scrape_assets_tests.pipeline.crawl.conftest import shop

HOST = "app.example"
SHELL = "<title>App</title><div id='root'></div><script src='/app.js'></script>"
APP = """
fetch('/private/data.json').catch(() => {});
fetch('/api', {method: 'POST'}).catch(() => {});
fetch('INNER').catch(() => {});
new WebSocket('INNER'.replace('http', 'ws'));
new Image().src = '/photo.jpg';
fetch('/data.json').then(reply => reply.json()).then(data => {
  root.innerHTML = location.pathname == '/'
    ? '<a href="/contact">Contact</a>' : `<p>Write to ${data.user}@${location.hostname}</p>`;
});
"""


def add_app(web, inner_url):
    return web.add(
        HOST,
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/": SHELL,
            "/contact": SHELL,
            "/app.js": CannedReply(APP.replace("INNER", inner_url), content_type="text/javascript"),
            "/data.json": CannedReply('{"user": "hello"}', content_type="application/json"),
        },
    )


def test_shell_is_rendered_under_the_same_rules(crawl, web, chromium, told):
    with Web(address="127.0.0.2") as inner:
        urls = add_app(web, inner.url("127.0.0.2")), web.add("plain.example", shop("plain.example"))
        unrendered = crawl(*urls, crawl={"render": False})
        assert unrendered.home(urls[0])["needs_rendering"]
        assert unrendered.addresses == ["info@plain.example"]
        assert "need a browser" in told[0]

        web.log.clear()
        crawled = crawl(*urls, net={"requests_per_second": 10})
        assert inner.log == []
    assert crawled.addresses == ["hello@app.example", "info@plain.example"]
    assert not crawled.pages["needs_rendering"].any()
    assert {request.path for request in web.log} == {
        "/robots.txt",
        "/",
        "/contact",
        "/app.js",
        "/data.json",
    }
    assert web.paths(HOST).count("/app.js") == 1
    assert min(gaps(web.log)) >= 0.1
    assert all(r.headers["user-agent"].startswith("scrape-assets/") for r in web.log)


@pytest.mark.parametrize("route", ["/write", "#/write"])
def test_a_route_that_only_the_application_knows_is_followed(crawl, web, chromium, route):
    app = f"""
    root.innerHTML = '<a href="{route}">Contact</a>';
    root.firstChild.onclick = event => {{
      event.preventDefault();
      history.pushState(null, '', '{route}');
      root.innerHTML =
        `<p>${{'olleh'.split('').reverse().join('')}}\\x40${{location.hostname}}</p>`;
    }};"""
    url = web.add(HOST, {"/": SHELL, "/app.js": CannedReply(app, content_type="text/javascript")})
    assert crawl(url).emails.select("email", "source_url").rows() == [
        ("hello@app.example", url + route.lstrip("/"))
    ]


def test_browser_that_cannot_start_leaves_the_shell_marked(crawl, web, monkeypatch, tmp_path):
    for module in ("stage", "shard"):
        monkeypatch.setattr(
            f"scrape_assets.pipeline.crawl.{module}.find_chromium", lambda: str(tmp_path / "none")
        )
    url = web.add(HOST, {"/": SHELL})
    home = crawl(url).home(url)
    assert (home["status"], home["needs_rendering"]) == ("ok", True)


def test_no_page_is_rendered_without_the_sandbox_unless_the_user_says_so(
    crawl, web, told, chromium_without_sandbox, monkeypatch
):
    monkeypatch.setattr(shard, "find_chromium", lambda: chromium_without_sandbox)
    url = web.add(
        HOST, {"/": SHELL + "<script>root.innerHTML = 'Write to us. '.repeat(9)</script>"}
    )

    assert crawl(url).home(url)["needs_rendering"]
    assert "SCRAPE_ASSETS_BROWSER_SANDBOX=false" in told[-1]
    assert not crawl(url, net={"browser_sandbox": False}).home(url)["needs_rendering"]


def test_script_that_forwards_is_followed_and_one_that_never_ends_is_given_up(
    crawl, web, chromium, monkeypatch
):
    monkeypatch.setattr("scrape_assets.net.browser._GRACE_SECONDS", 1)
    monkeypatch.setattr("scrape_assets.net.browser.RENDER_SECONDS", 6)
    routes = {
        "/": "<script>location = '/en/'</script>",
        "/en/": "<a href='contact'>Contact</a>",
        "/en/contact": "<p>hello@app.example</p>",
    }
    stuck = web.add("stuck.example", {"/": "<script>while (true) {}</script>"})
    crawled = crawl(web.add(HOST, routes), stuck)
    assert crawled.addresses == ["hello@app.example"]
    assert crawled.home(stuck)["needs_rendering"]
