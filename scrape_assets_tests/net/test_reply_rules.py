from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.net.replies import retry_after
from scrape_assets.net.sitemaps import parse_sitemap
from scrape_assets.pages import content
from scrape_assets.pipeline.crawl import places

ARTICLE = "<p>We bake bread every morning and deliver it by bicycle.</p>" * 30
NOW = datetime(2026, 5, 1, 9, tzinfo=UTC)
RULES = {
    "challenge": content.is_challenge,
    "parked": content.is_parked,
    "shell": content.is_empty_shell,
}


@pytest.mark.parametrize(
    ("html", "kind"),
    [
        ("<title>Just a moment...</title>", "challenge"),
        ("<h1>Please verify you are a human</h1>", "challenge"),
        ("<iframe src='https://geo.captcha-delivery.com/x'></iframe>", "challenge"),
        ("<title>Access Denied</title>Reference #18", None),
        ("<title>Just a Moment Photography</title>Weddings", None),
        ("<form><div class='g-recaptcha'></div>Verify you are human</form>a@b.example", None),
        (f"{ARTICLE}<script src='/cdn-cgi/challenge-platform/main.js'></script>", None),
        ("<h1>bakery.example is for sale!</h1>", "parked"),
        ("<p>Diese Domain steht zum Verkauf</p>", "parked"),
        ("<p>Ce domaine est &agrave; vendre</p>", "parked"),
        ("<html data-adblockkey='x'>", "parked"),
        ("<p>This house is for sale. Cars are parked behind the shop.</p>", None),
        ("<p>Parked free of charge while you eat.</p>", None),
        (f"{ARTICLE}<p>Our old domain is for sale.</p>", None),
        ("<div id=root></div><SCRIPT src=a.js></SCRIPT>", "shell"),
        (
            f"<noscript>{ARTICLE}</noscript><app-root></app-root><script>if (a<b) go()</script>",
            "shell",
        ),
        ("<a href='#main'>Skip</a><div id='__next'>\n</div><script src=a.js></script>", "shell"),
        (f"<div id=root>{ARTICLE}</div><script src=a.js></script>", None),
        ("<a href=/contact>Contact</a><script src=stats.js></script>", None),
        ("<p>a@b.example</p><script src=stats.js></script>", None),
        ("<h1>Bakery</h1><script type='application/ld+json'>{}</script>", None),
        ("", None),
    ],
    ids=lambda value: value and value[:40],
)
def test_page_is_recognised(html, kind):
    assert [name for name, rule in RULES.items() if rule(html.encode())] == ([kind] if kind else [])


PIECES = [
    b"<",
    b">",
    b"<script>",
    b"</script>",
    b"<style>",
    b"<!--",
    b"-->",
    b" ",
    b"\xff",
    b"text",
]
PIECES += [b"<meta http-equiv=refresh content='0;url=", b"//[", b"<urlset>", b"<url><loc>", b"&e;"]


@given(st.lists(st.sampled_from(PIECES)).map(b"".join))
def test_any_bytes_get_an_answer(body):
    assert all(isinstance(rule(body), bool) for rule in RULES.values())
    assert isinstance(content.refresh_target(body, "http://a.example/"), str | None)
    assert all(parse_sitemap(body).urls)


@pytest.mark.parametrize(
    ("tag", "target"),
    [
        ("""<META CONTENT="0; url='new/'" HTTP-EQUIV="REFRESH">""", "http://a.example/new/"),
        ("<meta http-equiv=refresh content='300; url=/logout'>", None),
        ("<!-- <meta http-equiv=refresh content='0; url=/old'> -->", None),
        ("<noscript><meta http-equiv=refresh content='0; url=/plain'></noscript>", None),
    ],
)
def test_refresh_target(tag, target):
    assert content.refresh_target(tag.encode(), "http://a.example/") == target


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": " 120 "}, 120),
        ({"retry-after": "Fri, 01 May 2026 09:01:00 GMT"}, 60),
        (
            {
                "retry-after": "Fri, 01 May 2026 08:00:05 GMT",
                "date": "Fri, 01 May 2026 08:00:00 GMT",
            },
            5,
        ),
        ({"retry-after": "Thu, 30 Apr 2026 09:00:00 GMT"}, 0),
        ({"retry-after": "9" * 400}, 86_400),
        ({"retry-after": "-5"}, 0),
        ({"retry-after": "²"}, 0),
        ({}, 0),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(headers, NOW) == seconds


def test_sitemap_entities_are_not_expanded():
    xml = b"<!DOCTYPE u [<!ENTITY e 'x'>]><urlset><url><loc>/a&e;</loc></url><url><loc> /b </loc>"
    assert parse_sitemap(xml).urls == ["/a", "/b"]


@pytest.mark.parametrize(
    ("site", "website", "home"),
    [
        ("a.example", "https://www.a.example", "https://www.a.example/"),
        ("a.example:81", "http://a.example:81/shops/york?x=1", "http://a.example:81/"),
        ("a.example/~ann", "http://a.example/~Ann/", "http://a.example/~Ann/"),
        ("a.example/view/ann", "http://a.example/view/ann/menu", "http://a.example/view/ann"),
    ],
)
def test_home_url(site, website, home):
    assert places.home_url(site, website) == home


def test_other_spellings():
    assert places.other_spellings("https://www.a.example/") == [
        "http://www.a.example/",
        "https://a.example/",
        "http://a.example/",
    ]
    assert places.other_spellings("http://192.0.2.1:81/") == ["https://192.0.2.1:81/"]
