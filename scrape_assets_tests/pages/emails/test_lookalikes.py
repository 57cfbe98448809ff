import pytest

from scrape_assets_tests.pages.pages import addresses, script


@pytest.mark.parametrize(
    "html",
    [
        '<img src="logo@2x.png" alt="logo@2x.png"> logo@2x.webp tour@1080p.mov',
        "votre@email.fr, para tod@s. Es un placer",
        "See page#acme.example and colour #fff",
        "npm install widget@1.2.3 or widget@1.2.3.zip",
        script('import("https://cdn.example/widget@4.1.0/index.js")'),
        "https://0123456789abcdef0123456789abcdef@errors.acme.example/1",
        script('{"email":"0123456789abcdef0123456789abcdef@sentry.io"}'),
        '<a href="https://maps.example/place/Acme/@52.5,13.4,17z">Map</a>',
        '<a href="https://jo:secret@acme.example/">x</a> ftp://jo@acme.example',
        "https://video.example/@acme.example and https://photos.example/u/jo@other.example",
        "Follow us @acme.example or @jo@social.example",
        "<p>Instagram @acme.example</p>",
        "<p>Follow<a>@acme.example</a></p>",
        "<p>Instagram: <b>@acme.example</b></p>",
        "Live @ venue.example tonight. Find us @ www.acme.example",
        '<input placeholder="jo@acme.example" value="jo@acme.example" title="jo@acme.example">',
        "<textarea>jo@acme.example</textarea>",
        script('{"emailPlaceholder":"jo@acme.example"}'),
        script("/* Slider by Jo <jo@other.example> */ var author = 'jo@other.example'"),
        script("var user = 'jo'; send(user + '@' + location.host + '.example')"),
        script("track(name + 'jo@acme.ex' + tld)"),
        "<!-- jo@acme.example -->",
        "<style>/* jo@acme.example */ @media print {}</style>",
        '<meta name="author" content="jo@other.example">',
        '<a href="mailto:?subject=Look&body=jo@acme.example">Share</a>',
        '<a href="/cdn-cgi/l/email-protection#zz" data-cfemail="5b3">[email protected]</a>',
        '<a data-mailto-token="nonsense">x</a><joomla-hidden-mail first="%" last="">',
        '<script data-domain="acme.example" src="/stats.js"></script>',
        '<div data-name="widget" data-domain="other.example"></div>',
        "jo***@acme.example j***o@acme.example jo…@acme.example jo...@acme.example",
        "abc123def456@group.calendar.google.com 447700900123@s.whatsapp.net",
        "root@localhost jo@server.lan jo@acme",
        "Book at acme.example",
        "<p>Jobs at acme.example</p>",
        "<p>Reviews at naver.com</p><p>See more, photos at facebook.com</p>",
        "Find more info at acme.example or email us at acme.example",
        "Visit us at acme dot example",
        "We met at noon. Contact at reception. Look at it. It is at the point of sale.",
        "see clause 4(a) below. In section 2(a) acme.example is the site",
        "<p>Email: <a href='/x'>acme.example</a></p>",
        "10 @ 5.99 each",
        "For more info @ acme.example",
        "Join our email newsletter at acme.example. Sign in at gmail.com.",
        "Choose option (a) acme.example, or see acme.com at archive.example",
        "git@code.example:acme/site.git",
        '<a href="mailto:enter-your-friends-email@other.example?subject=Look">Share</a>',
        "<p>See meet-at-home.example</p>",
        script("ga('create', 'acme.example'); mailchimp('init', 'acme.example')"),
    ],
)
def test_lookalikes_are_not_addresses(html):
    assert addresses(html) == set()


@pytest.mark.parametrize(
    "address",
    [
        *("jo@example.com", "jo@example.co.uk", "jo@mail.example.org", "jo@other.test"),
        *("info@yourdomain.com", "info@your-company.com", "info@mysite.com", "user@domain.com"),
        *("max@mustermann.de", "info@ihre-domain.de", "nom@exemple.fr", "hola@tudominio.es"),
        *("yourname@gmail.com", "john.doe@gmail.com", "email@email.com", "you@other.example"),
        *("vorname.nachname@other.example", "info@demolink.org", "hi@shinythemes.example"),
    ],
)
def test_placeholders_are_rejected_except_at_their_own_site(address):
    link = f'<a href="mailto:{address}">{address}</a>'
    assert addresses(link) == set()
    assert addresses(link, url=f"https://{address.partition('@')[2]}/") == {address}


@pytest.mark.parametrize(
    "address",
    [
        *("yourlocalplumber@gmail.com", "jo.bloggs77@email.com", "info@anthem.example"),
        *("info@3m.example", "info@testa.example", "info@sentry-locks.example"),
    ],
)
def test_real_addresses_that_resemble_placeholders_are_kept(address):
    assert addresses(address) == {address}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<b>Email</b>jo@acme.example", "jo@acme.example"),
        ("<b>E</b>jo@acme.example", "jo@acme.example"),
        ('<i class="icons">mail_outline</i>jo@acme.example', "jo@acme.example"),
        ("<span>london</span><span>info@acme.example</span>", "info@acme.example"),
        ("Write to us.<a>jo@acme.example</a>", "jo@acme.example"),
        ("<span>jo.</span><span>bloggs@acme.example</span>", "jo.bloggs@acme.example"),
        ("<span>In</span><span>fo@acme.example</span>", "info@acme.example"),
        ("<td>Leeds</td><td>jo@acme.example</td><td>open</td>", "jo@acme.example"),
        ("Tel 020 7946 0018jo@acme.example", "jo@acme.example"),
        ("Leeds ZZ9 4QToffice@acme.example", "office@acme.example"),
        ("Emailinfo@acme.example", "info@acme.example"),
        ("Write......jo@acme.example", "jo@acme.example"),
        ("jo@acme.examplePhone", "jo@acme.example"),
        ("jo@acme.examplephone", "jo@acme.example"),
        ("jo@other.example020 7946 0018", "jo@other.example"),
        ("jo@other.example.Call us", "jo@other.example"),
        ("jo@other.examplewww.other.example", "jo@other.example"),
        ("jo@other.example-we reply", "jo@other.example"),
        ("<a>jo@other.example</a>.<b>Call</b>", "jo@other.example"),
        ("<a>jo@other.example</a><a>home</a>", "jo@other.example"),
        ("<b>jo77@gmail.co</b>m", "jo77@gmail.com"),
        ("<b>jo77@yahoo.co</b>.uk", "jo77@yahoo.co.uk"),
        ("Jo77@Yahoo.Co.Uk", "jo77@yahoo.co.uk"),
        ("JoBloggs@OtherShop.example", "jobloggs@othershop.example"),
        ("24hourinfo@acme.example", "24hourinfo@acme.example"),
    ],
)
def test_neighbouring_text_is_neither_glued_on_nor_cut_off(html, expected):
    assert addresses(html) == {expected}


def test_an_address_that_ends_like_another_is_its_own():
    html = '<a href="mailto:sales@acme.example">x</a> bulksales@acme.example US.Sales@acme.example'
    assert addresses(html) == {f"{name}sales@acme.example" for name in ("", "bulk", "us.")}
