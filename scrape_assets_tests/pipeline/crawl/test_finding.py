"""Which pages of a site are read, and what is taken from them."""

import gzip

import pytest

from scrape_assets.demo.dns import Records
from scrape_assets.demo.web import CannedReply, redirect
from scrape_assets_tests.pipeline.crawl.conftest import shop

HOST = "bakery.example"
ADDRESS = "<p>Write to hello@bakery.example</p>"
NO_LINKS = "<h1>Bread since 1921</h1>"


def sitemap(root, item, urls):
    entries = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
    return f"<{root} xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{entries}</{root}>"


@pytest.mark.parametrize(
    ("routes", "path"),
    [
        pytest.param({"/": "<a href='/Get-In-Touch'>Contact</a>"}, "/Get-In-Touch", id="label"),
        pytest.param({"/": "<a href='/?id=7'>Impressum</a>"}, "/?id=7", id="query"),
        pytest.param(
            {"/": "<base href='/de/'><a href='kontakt'>Kontakt</a>"}, "/de/kontakt", id="base"
        ),
        pytest.param({"/": NO_LINKS}, "/contact-us", id="usual-path"),
        pytest.param({"/": f"<html lang='it'>{NO_LINKS}"}, "/contatti", id="usual-in-its-language"),
        pytest.param({"/": "<a href='/kontakt'>Kontakt</a>"}, "/contact", id="broken-link"),
        pytest.param({"/": NO_LINKS, "*": redirect("/")}, "/about", id="unknown-paths-lead-home"),
        pytest.param(
            {"/": "<a href='/privacy'>Privacy</a>", "/privacy": NO_LINKS},
            "/contact",
            id="only-a-legal-link",
        ),
        pytest.param(
            {"/": "<a href='/about'>About us</a>", "/about": "<a href='/a/imprint'>Imprint</a>"},
            "/a/imprint",
            id="second-level",
        ),
        pytest.param(
            {
                "/": "<meta http-equiv='Refresh' content='0; URL=/en/'>",
                "/en/": "<a href='contact'>Contact</a>",
            },
            "/en/contact",
            id="meta-refresh",
        ),
        pytest.param(
            {"/": CannedReply(NO_LINKS, headers={"Refresh": "0; url=/en/"})}, "/en/", id="header"
        ),
        pytest.param(
            {"/": """<input type=button value=Kontakt onclick="location='/p7'">"""},
            "/p7",
            id="button",
        ),
        pytest.param({"/": "<form action=/p7><button>Enter</button></form>"}, "/p7", id="form"),
        pytest.param({"/": """<body onload="location='/p7'">"""}, "/p7", id="on-load"),
        pytest.param({"/": "<div data-href='/p7'>Bread</div>"}, "/p7", id="clickable-box"),
        pytest.param(
            {"/": "<a href='/contact'>Contact</a>", "/contact": "<script>location='/p7'</script>"},
            "/p7",
            id="contact-page-forwards",
        ),
        pytest.param(
            {"/": "<div w3-include-html='parts/a.html'></div>"}, "/parts/a.html", id="included"
        ),
        pytest.param(
            {
                "/": "<a href='/'>Home</a><script src='js/main.js'></script>",
                "/js/main.js": "fetch('parts/nav.html').then(show)",
                "/parts/nav.html": "<a href='p7.html'>Contact</a>",
            },
            "/p7.html",
            id="menu-in-a-fragment-that-a-script-loads",
        ),
        pytest.param(
            {"/": "<a href='de/'>Deutsch</a>", "/de/": "<a href='kontakt'>Kontakt</a>"},
            "/de/kontakt",
            id="choice-of-languages",
        ),
        pytest.param(
            {"/": "<a href='/en'>English</a>", "/en": NO_LINKS}, "/contact", id="language-in-vain"
        ),
    ],
)
def test_contact_page_is_found(crawl, web, routes, path):
    crawled = crawl(web.add(HOST, {**routes, path: ADDRESS}))
    assert crawled.emails.select("email", "source_url").rows() == [
        ("hello@bakery.example", web.url(HOST, path))
    ]


@pytest.mark.parametrize(
    "markup",
    [
        "<script>if (age < 18) location='{}'</script>",
        "<style>body {{height: 100%}}</style><iframe src='{}' height=300></iframe>",
    ],
)
def test_a_small_page_that_only_mentions_another_site_does_not_lead_there(crawl, web, markup):
    other = web.add("other.example", {"/": "<p>hello@other.example</p>"})
    assert crawl(web.add(HOST, {"/": NO_LINKS + markup.format(other)})).addresses == []
    assert web.paths("other.example") == []


def test_sitemap_is_the_first_fallback(crawl, web):
    index = [web.url(HOST, f"/{name}.xml.gz") for name in ("posts", "pages")]
    pages = [web.url(HOST, path) for path in ("/bread", "/shop/contact")]
    routes = {
        "/robots.txt": f"Sitemap: {web.url(HOST, '/index.xml')}",
        "/": NO_LINKS,
        "/index.xml": sitemap("sitemapindex", "sitemap", index),
        "/pages.xml.gz": gzip.compress(sitemap("urlset", "url", pages).encode()),
        "/shop/contact": ADDRESS,
    }
    assert crawl(web.add(HOST, routes)).addresses == ["hello@bakery.example"]
    assert web.paths(HOST) == list(routes)


@pytest.mark.parametrize(
    ("path", "page"), [("/get-in-touch", NO_LINKS), ("/Impressum", NO_LINKS), ("/about", ADDRESS)]
)
def test_nothing_is_guessed_after_a_contact_page_or_an_address(crawl, web, path, page):
    routes = {"/robots.txt": "", "/": f"<a href='{path}'>More</a>", path: page}
    crawl(web.add(HOST, routes))
    assert web.paths(HOST) == list(routes)


def test_endless_sitemap_index_is_given_up(crawl, web):
    endless = sitemap("sitemapindex", "sitemap", [web.url(HOST, "/sitemap.xml")])
    crawl(web.add(HOST, {"/": NO_LINKS, "/sitemap.xml": endless}))
    assert web.paths(HOST).count("/sitemap.xml") == 3


def test_main_topics_are_read_and_more_when_asked(crawl, web):
    names = ("contact", "imprint", "about", "team", "locations", "legal", "privacy", "bread")
    links = "".join(f"<a href='/{name}'>{name}</a>" for name in names)
    url = web.add(HOST, {"/": links, "/robots.txt": "", "*": ADDRESS})
    assert crawl(url).pages.height == len(web.log) - 1 == 6
    assert crawl(url, crawl={"max_pages": 2}).pages.height == 2
    assert crawl(url, crawl={"max_pages": 30}).pages.height == 8
    assert web.paths(HOST).count("/contact") == 1


def test_the_menu_is_read_before_anything_is_guessed(crawl, web):
    names = ("gallery", "blog/rye", "bread", "prices", "cart")
    links = "".join(f"<a href='/{name}'>{name}</a>" for name in names)
    crawl(web.add(HOST, {"/": links, **{f"/{name}": NO_LINKS for name in names}}))
    assert web.paths(HOST)[2:7] == ["/prices", "/bread", "/gallery", "/sitemap.xml", "/contact"]


@pytest.mark.parametrize(
    "decoy",
    [
        "<input placeholder='you@bakery.example'>",
        "<!-- old@bakery.example -->",
        "<p>Web design by <a href='mailto:hi@pixels.example'>Pixels</a></p>",
    ],
)
def test_an_address_that_is_no_contact_does_not_end_the_search(crawl, web, decoy):
    routes = {"/": f"<a href='/bread'>Bread</a>{decoy}", "/bread": ADDRESS}
    assert "hello@bakery.example" in crawl(web.add(HOST, routes)).addresses


def test_a_site_without_an_address_costs_ten_pages(crawl, web):
    links = "".join(f"<a href='/bread-{n}'>Bread</a>" for n in range(40))
    crawl(web.add(HOST, {"/": links, "/robots.txt": "", "*": links}))
    assert len(web.log) - 1 == 10


def test_move_to_https_and_www_is_followed(crawl, web):
    old, new = "reedwarblerinn.example", "www.reedwarblerinn.example"
    url = web.add(old, {"*": lambda request: redirect(web.url(new, request.path, secure=True))})
    contact = web.url(new, "/contact", secure=True)
    web.add(new, {"/": f"<a href='{contact}'>Contact</a>", "/contact": f"<p>rooms@{old}</p>"})
    assert crawl(url).addresses == [f"rooms@{old}"]
    assert web.paths(new) == ["/robots.txt", "/", "/contact"]


def test_move_to_a_new_domain_is_followed(crawl, web):
    url = web.add("old.example", {"/": redirect(web.add("new.example", shop("new.example")))})
    crawled = crawl(url)
    assert crawled.addresses == ["info@new.example"]
    assert crawled.home(url)["final_url"] == web.url("new.example")


def test_www_is_tried_when_the_listed_name_is_dead(crawl, web, dns):
    dns.records[HOST] = Records()
    web.add(f"www.{HOST}", shop(HOST, **{"/leeds": "<p>leeds@bakery.example</p>"}))
    assert crawl(web.url(HOST, "/leeds")).addresses == [f"info@{HOST}", f"leeds@{HOST}"]


def test_other_scheme_is_tried(crawl, web):
    web.add("secure.example", shop("secure.example"))
    assert crawl(f"https://secure.example:{web.port}/").addresses == ["info@secure.example"]
    assert crawl(f"http://secure.example:{web.tls_port}/").addresses == ["info@secure.example"]


def test_second_address_is_tried(crawl, web, dns, http):
    dns.records[HOST] = Records(a=["127.0.0.3", "127.0.0.1"])
    loopback = (http.config.allow_networks[0].supernet(new_prefix=24),)
    assert crawl(web.add(HOST, shop(HOST)), net={"allow_networks": loopback}).statuses == ["ok"]


def test_chain_is_crawled_once_with_its_branch_pages(crawl, web):
    towns = ("bath", "leeds", "york")
    web.add(HOST, shop(HOST, **{f"/{town}": f"<p>{town}@{HOST}</p>" for town in towns}))
    urls = [web.url(HOST, f"/{town}") for town in towns]
    crawled = crawl(*urls, urls[0], web.url(HOST), crawl={"max_listed_pages": 2})
    assert web.paths(HOST) == ["/robots.txt", "/", "/contact", "/bath", "/leeds"]
    listed = crawled.pages.filter(role="listed").select("url", "status").rows()
    assert listed == list(zip(urls, ("ok", "ok", "not_crawled"), strict=True))
    assert crawled.emails.filter(email=f"leeds@{HOST}")["page_urls"].to_list() == [[urls[1]]]


def test_listed_page_is_read_although_the_root_is_closed(crawl, web):
    web.add(HOST, {"/": CannedReply(status=403), "/shop": ADDRESS})
    assert crawl(web.url(HOST, "/shop")).addresses == ["hello@bakery.example"]


def test_tenants_of_one_host_are_sites_of_their_own(crawl, web):
    web.add("host.example", {f"/~{name}/": f"<p>{name}@mail.example</p>" for name in ("ann", "bo")})
    crawled = crawl(web.url("host.example", "/~ann/"), web.url("host.example", "/~bo/"))
    assert crawled.emails["email"].to_list() == ["ann@mail.example", "bo@mail.example"]
    assert "/" not in web.paths("host.example")
    assert web.paths("host.example").count("/robots.txt") == 1


@pytest.mark.parametrize(
    ("title", "encoding", "header", "meta"),
    [
        ("Crêperie Bélouette", "utf-8", "text/html", "utf-8"),
        ("Crêperie Bélouette", "utf-8", "text/html", None),
        ("Crêperie Bélouette", "cp1252", "text/html; charset=iso-8859-1", None),
        ("Пекарня", "cp1251", "text/html; charset=windows-1251", None),
        ("Пекарня", "cp1251", "text/html", "windows-1251"),
        ("Пекарня", "utf-8", "text/html; charset=utf-8", "windows-1251"),
        ("パン屋", "shift_jis", "text/html; charset=Shift_JIS", None),
    ],
)
def test_charset_is_read_right(crawl, web, title, encoding, header, meta):
    html = (f"<meta charset='{meta}'>" if meta else "") + f"<title>{title}</title>{ADDRESS}"
    crawled = crawl(web.add(HOST, {"/": CannedReply(html.encode(encoding), content_type=header)}))
    assert crawled.details["title"].to_list() == [title]
    assert crawled.addresses == ["hello@bakery.example"]


@pytest.mark.parametrize(("country", "region"), [("GB", "US"), (None, "GB")])
def test_phone_region_is_the_listings_or_else_the_campaigns(crawl, web, country, region):
    url = web.add(HOST, {"/": "<p>Phone: 020 7946 0018</p>"})
    assert crawl(url, country=country, region=region).phones["phone"].to_list() == ["+442079460018"]


def test_address_on_several_pages_is_one_row(crawl, web):
    routes = {"/": f"<a href='/contact'>Contact</a>{ADDRESS}", "/contact": ADDRESS}
    crawled = crawl(web.add(HOST, routes))
    assert crawled.emails["page_urls"].to_list() == [[web.url(HOST, path) for path in routes]]


def test_page_that_defeats_the_extractor_is_counted(crawl, web, monkeypatch, told):
    monkeypatch.setattr("scrape_assets.pipeline.crawl.readings.contacts_without_links", None)
    assert crawl(web.add(HOST, shop(HOST))).addresses == []
    assert told == ["Stored pages that could not be read: 2."]


@pytest.mark.parametrize("number", ["NaN", "1e999", "9" * 40, '"many"'])
def test_odd_structured_data_cannot_break_the_tables(crawl, web, number):
    data = (
        '{"@type": "Bakery", "name": "Half \\ud800 a \\u0000 pair \\u2028", "telephone": "\\udc00",'
        f' "aggregateRating": {{"ratingValue": {number}, "reviewCount": {number}}}}}'
    )
    page = f"<script type='application/ld+json'>{data}</script>{ADDRESS}"
    assert crawl(web.add(HOST, {"/": page})).addresses == ["hello@bakery.example"]
