import pytest

from scrape_assets.pages.links import MAX_LINKS, rank_urls
from scrape_assets_tests.pages.pages import URL, read


def paths(html, url=URL):
    links = read(html, url=url).links
    return [link.removeprefix(URL[:-1]) for link in links]


def menu(*hrefs):
    return "".join(f'<a href="{href}">More</a>' for href in hrefs)


@pytest.mark.parametrize(
    "label",
    [
        *("Contact us", "Get in touch", "IMPRESSUM", "&Uuml;ber uns", "Mentions légales"),
        *("Contáctanos", "Chi siamo", "Fale conosco", "Over ons", "Kontakta oss", "Yhteystiedot"),
        *("Zespół", "Kapcsolat", "İletişim", "Контакты", "Επικοινωνία", "צור קשר", "اتصل بنا"),
        *("お問い合わせ", "联系我们", "문의하기", "ติดต่อเรา", "Liên hệ", "Hubungi kami", "संपर्क करें"),
        *("<span>\n Contact </span>", '<img src="c.png" alt="Contact">', "О нас"),
    ],
)
def test_a_label_alone_finds_the_page(label):
    assert paths(f'<a href="/?id=6">Bread</a><a href="/?id=7">{label}</a>') == ["/?id=7"]


@pytest.mark.parametrize(
    "href",
    [
        *("/contact-us/", "/ContactUs.aspx", "/pages/contact", "/de/kontakt/index.html"),
        *("/index.php?page=impressum", "/%C3%BCber-uns", "/nous-contacter", "/o-nas"),
        *(
            "/%D0%BA%D0%BE%D0%BD%D1%82%D0%B0%D0%BA%D1%82%D1%8B",
            "/contact2.htm",
            "/index.php?id=1&section=contact&copy=0",
        ),
    ],
)
def test_a_url_alone_finds_the_page(href):
    assert paths(menu("/bread", href)) == [href]


@pytest.mark.parametrize(
    "href",
    [
        *("https://other.example/contact", "//shop.acme.example/contact", "http://[bad/contact"),
        *("mailto:contact@acme.example", "javascript:contact()", "ftp://acme.example/contact"),
        *("#contact", "/#contact", "/contact.pdf", "/contact-lenses", "/kontaktlinsen", "/steam"),
        *("/blog/2024/what-we-learned-about-rye-this-year", "/{{contact}}", "/login?next=contact"),
    ],
)
def test_other_links_are_left(href):
    assert paths(menu(href)) == []


def test_topics_come_in_order_of_promise():
    best_first = ["/contact", "/imprint", "/about", "/team", "/locations", "/privacy"]
    assert paths(menu(*reversed(best_first))) == best_first


def test_a_new_topic_comes_before_a_translation():
    found = paths(menu("/fr/contact", "/de/kontakt", "/contact", "/impressum"))
    assert found[:2] == ["/contact", "/impressum"]


def test_a_footer_link_beats_one_in_the_text():
    filler = menu(*(f"/bread-{index}" for index in range(20)))
    html = f"{filler}{menu('/aa/contact')}<footer>{menu('/bb/contact')}{filler}</footer>"
    assert paths(html) == ["/bb/contact", "/aa/contact"]


def test_one_page_is_listed_once():
    html = menu("/contact", "/contact/#form", "http://acme.example/contact?utm_source=menu")
    assert paths(html) == ["/contact"]


def test_base_is_honoured():
    assert paths('<base href="/site/">' + menu("contact.html")) == ["/site/contact.html"]
    assert paths('<base href="https://other.example/">' + menu("contact.html")) == []


@pytest.mark.parametrize(
    "html",
    [
        "<A CLASS=x HREF=contact.html>x</A>",
        "<a data-href='/x' href = 'contact.html'>x",
        '<map><area alt="x" href="contact.html"></map>',
        '<a href="contact.html" onclick="return a > b">x</a>',
    ],
)
def test_old_and_odd_markup_is_read(html):
    assert paths(html) == ["/contact.html"]


def test_an_icon_is_named_by_its_link():
    assert paths('<a href="/p7" aria-label="Contact"><svg><path/></svg></a>') == ["/p7"]


def test_a_frameset_leads_to_its_frames():
    assert paths('<frameset><frame src="menu.htm"><frame src="main.htm">') == [
        "/menu.htm",
        "/main.htm",
    ]


def test_the_list_is_bounded():
    assert len(paths(menu(*(f"/branch{index}/contact" for index in range(99))))) == MAX_LINKS


def test_a_sitemap_is_ranked():
    listed = ["bread", "news/2020/contact", "about", "shop/help/contact", "contact"]
    urls = [URL + path for path in listed] + ["https://other.example/contact"]
    assert rank_urls(iter(urls), url=URL)[:3] == [urls[4], urls[2], urls[3]]
    assert rank_urls([urls[0], urls[-1]], url=URL) == rank_urls([], url=URL) == []
