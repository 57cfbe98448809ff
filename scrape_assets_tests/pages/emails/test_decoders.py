import json
from base64 import b64encode
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.pages.emails.sighting import Method
from scrape_assets_tests.pages.pages import addresses, json_ld, read, script

JO = "jo@acme.example"
LINK = f'<a href="mailto:{JO}">Write</a>'
ALPHABET = "+-.0123456789@_abcdefghijklmnopqrstuvwxyz"
SHUFFLED = ALPHABET[1::2] + ALPHABET[::2]
REPORTED = Path(__file__).with_name("reported_faults.jsonl").read_text("utf-8").splitlines()


def base64(text):
    return b64encode(text.encode()).decode()


def cloudflare(text, key=0x5B):
    return bytes([key, *(each ^ key for each in text.encode())]).hex()


def codes(text):
    return ",".join(str(ord(each)) for each in text)


def percent(text):
    return "".join(f"%{ord(each):02x}" for each in text)


def cryptx(text):
    return "".join(f"{at % 4}{chr(ord(each) + at % 4)}" for at, each in enumerate(text))


def lookup_table(text):
    table = "".join(sorted(set(text)))
    indexes = "".join(chr(table.index(each) + 48) for each in text)
    return script(
        f"ML={json.dumps(table)};MI={json.dumps(indexes)};OT='';"
        "for(j=0;j<MI.length;j++){OT+=ML.charAt(MI.charCodeAt(j)-48);}document.write(OT);"
    )


def shuffled(text):
    order = sorted(range(len(text)), key=lambda index: index * 7 % 11)
    return script(f"var a={[text[index] for index in order]};var b={order};")


def sorted_key(text):
    coded = text.translate(str.maketrans(ALPHABET, SHUFFLED))
    return script(
        f'var a="{SHUFFLED}";var b=a.split("").sort().join("");var c="{coded}";var d="";'
        "for(var e=0;e<c.length;e++)d+=b.charAt(a.indexOf(c.charAt(e)));"
    )


def shifted_key(text):
    coded = "".join(SHUFFLED[(SHUFFLED.index(each) + len(text)) % len(SHUFFLED)] for each in text)
    return script(
        f'coded = "{coded}"\nkey = "{SHUFFLED}"\nshift=coded.length\n'
        "link+=key.charAt((key.indexOf(coded.charAt(i))-shift+key.length)%key.length)"
    )


def enkoder(text):
    code = f"document.write({json.dumps(text)});"
    for hide, step in (
        (lambda s: "".join(chr(ord(c) + 3) for c in s), "c=kode.charCodeAt(i)-3;"),
        (lambda s: s[::-1], "kode=kode.split('').reverse().join('')"),
        (lambda s: "".join(s[i : i + 2][::-1] for i in range(0, len(s), 2)), "kode.charAt(i+1)"),
    ):
        code = f"kode={json.dumps(hide(code))};{step}"
    return script(f"var kode=\n{json.dumps(code)};while(eval(kode));")


WAYS = {
    "text": [f"<p>Write to {JO}.</p>", "JO@ACME.EXAMPLE", f"({JO})", f"邮箱{JO}です", f"'{JO}'"],
    "mailto": [
        f'<a href="mail:{JO}">Write</a>',
        f'<a href="https://mail.google.com/mail/?view=cm&amp;to={JO}&amp;su=Hi">Write</a>',
        LINK,
        '<a href="mailto:jo&amp;#64;acme&amp;#46;example">x</a>',
        f"<A HREF=MAILTO:{JO}>x</A>",
        f'<a href="mailto:{percent(JO)}">x</a>',
        f'<a href="{percent("mailto:" + JO)}">x</a>',
        '<a href="&#109;&#97;ilto:jo&#64;acme.example">x</a>',
        f'<a href="mailto:{JO}?subject=Hi&amp;body=cc%20al@other.example">x</a>',
        f'<a href="mailto:{JO}&subject=Hi">x</a>',
        f'<a href="mailto:?to={JO}">x</a>',
        f'<a href="mailto:Jo%20Bloggs%20&lt;{JO}&gt;">x</a>',
        f'<a href="mailto://{JO}/">x</a>',
        f'<a href="mailto:Mailto: {JO}.">x</a>',
        f'<a href="mailto:%E2%80%8B{JO}">x</a>',
        f'<a href="http://mailto:{JO}">x</a>',
        f'<a href="{JO}">x</a>',
        f'<area href="mailto:{JO}">',
        f"""<button onclick="location.href='mailto:{JO}'">x</button>""",
        f'<a title="a > b" href="mailto:{JO}">x</a>',
    ],
    "entities": [
        "&amp;#106;o&amp;#64;acme&amp;#46;example",
        "&#106;o&#64;acme&#46;example",
        "jo&#x40;acme.example",
        "jo&commat;acme.example",
    ],
    "json_ld": [
        json_ld({"@type": "Bakery", "email": f"mailto:{JO}"}),
        json_ld({"@graph": [{"contactPoint": [{"email": [JO]}]}]}),
    ],
    "microdata": [f'<meta itemprop="email" content="{JO}">', f'<b itemprop="email">{JO}</b>'],
    "hcard": [f'<p class="vcard"><b class="email">{JO}</b></p>', f'<b class="u-email">{JO}</b>'],
    "embedded_json": [
        script(r'{"html":"\u003cp\u003ejo\u0040acme.example\u003c/p\u003e"}'),
        script(r'push("{\"text\":\"Hello\\njo@acme.example\"}")'),
        f'<div data-props="{{&quot;email&quot;:&quot;{JO}&quot;}}"></div>',
    ],
    "attribute": [
        f'<input readonly value="{JO}">',
        f'<meta property="og:email" content="{JO}">',
        f'<img alt="Email {JO}">',
        f'<input type="hidden" name="recipient" value="{JO}">',
    ],
    "split_markup": [
        "<b>j</b>o@acme.example",
        "<span>jo</span><span>@</span><span>acme</span><span>.example</span>",
        "jo<!-- nothing -->@acme<!---->.example",
        "j\u200bo@ac\xadme.example",
        "jo@<wbr>acme.<wbr>example",
        "jo@<br>acme.example",
        "jo@ac<span>me.exam</span>ple",
    ],
    "decoy_text": [
        '<style>.to b {display:none}</style><span class="to">jo@<b>not</b>acme.example</span>',
        'jo@<span style="display:none">null</span>acme.example',
        "jo<span hidden> no robots </span>@acme.example",
        'jo@acme<i class="oe_displaynone">null</i>.example',
        '<style>p .q { display: none }</style>jo<b class="q">.x</b>@acme.example',
        'jo<img src="/at.gif" alt="">acme.example',
        'jo<i class="fa fa-at"></i>acme.example',
        'jo <img src="/sign.png" alt="@"> acme.example',
        '<style>.s::before{content:"\\40"}</style>jo<span class="s"></span>acme.example',
        "Email: j o @ a c m e . e x a m p l e today",
        "joNOSPAM@acme.example",
        "jo@removethis.acme.example",
    ],
    "spelled": [
        "邮箱：jo#acme.example（请将#换成@）",
        "jo [at] acme [dot] example",
        "jo(at)acme.example",
        "jo (AT) acme (DOT) example",
        "jo{at}acme{punkt}example",
        "jo [arroba] acme [punto] example",
        "jo[arobase]acme[point]example",
        "jo (małpa) acme (kropka) example",
        "jo(ät)acme.example",
        "jo(a)acme.example",
        "jo(@)acme[.]example",
        "jo &lt;at&gt; acme.example",
        "jo[[at]]acme.example",
        "jo_at_acme.example",
        "jo★acme.example",
        'jo<img alt="at" src="/sign.png">acme [dot] example',
        "jo@acme(dot)example",
        "jo@acme dot example",
        "jo [at] acme dot example",
        '<span class="u">jo</span> [at] <span class="d">acme [dot] example</span>',
        '<a href="mailto:jo(at)acme.example">x</a>',
    ],
    "spelled_bare": [
        "Email: jo /at/ acme.example",
        "Email: jo “at” acme.example",
        "<p>jo at acme dot example</p>",
        "Email: jo at acme.example",
        "Email us at jo at acme dot example",
        "<p>jo AT acme.example</p>",
        "Correo: jo arroba acme punto example",
        "<p>jo chiocciola acme punto example</p>",
        "Mail: jo @ acme.example",
        "<p>jo @ acme . example</p>",
        "<p>jo -at- acme.example</p>",
        "Email: jo-at-acme.example",
    ],
    "full_width": ["jo＠acme.example", "ｊｏ＠ａｃｍｅ．ｅｘａｍｐｌｅ"],
    "cloudflare": [
        f'<span data-cfemail="{cloudflare(JO)}">[email&#160;protected]</span>',
        f'<a href="/cdn-cgi/l/email-protection#{cloudflare(JO + "?subject=Hi")}">x</a>',
    ],
    "joomla": [
        script(
            "var prefix = '&#109;a' + 'i&#108;' + '&#116;o'; var addy1 = 'j&#111;' + '&#64;';"
            "addy1 = addy1 + '&#97;cm&#101;' + '&#46;' + 'example';"
            r"document.write('<a href=\'' + prefix + ':' + addy1 + '\'>');"
        ),
        f'<joomla-hidden-mail first="{base64("jo")}" last="{base64("acme.example")}">',
        '<span class="cloaked_email"><span data-ep-a1="jo@" data-ep-b1="ple">'
        '<span data-ep-b1=".exam" data-ep-a1="acme"></span></span></span>',
    ],
    "typo3": [
        r"""<a href="javascript:linkTo_UnCryptMailto('nbjmup+kpAbdnf\/fybnqmf');">x</a>""",
        '<a href="javascript:linkTo_UnCryptMailto(%27ocknvq%2ClqBceog0gzcorng%27);">x</a>',
        '<a href="#" data-mailto-token="jxfiql7glXxzjb+buxjmib" data-mailto-vector="-3">x</a>',
        """<a href="javascript:UnCryptMailto('nbjmup;kpAbdnf/fybnqmf')">x</a>""",
    ],
    "rot13": [
        '<a data-enc-email="wb[at]npzr.rknzcyr">x</a>',
        '<a href="#" data-mail-to="wb/ng/npzr/qbg/rknzcyr">x</a>',
        '<a href="znvygb:wb@npzr.rknzcyr">x</a>',
        "<span>wb@npzr.rknzcyr</span>",
        script(r'document.write("<n uers=\"znvygb:wb\100npzr\056rknzcyr\">".replace(r,f))'),
    ],
    "base64": [
        f'<a data-email="{base64(JO)}">x</a>',
        f'<a data-link="{base64("mailto:" + JO)}">x</a>',
        script(f'link.href = "mailto:" + atob("{base64(JO)}")'),
    ],
    "concatenation": [
        script("document.write('jo' + '@' + 'acme' + '.example')"),
        script('var u="jo", d="acme.example"; // it\'s hidden\nel.innerHTML = u + "@" + d;'),
        script('a = "jo"; a += "@acme"; a += ".ex"; a += "ample"'),
        script("document.write('jo');document.write('@');document.write('acme.example')"),
        script("const u='jo', d='acme.example'; show(`${u}@${d}`)"),
        script("$('#m').text(['jo', 'acme.example'].join('@'))"),
        script("x = 'jo' + String.fromCharCode(64) + 'acme.example'"),
        script("x = 'jo#acme.example'.replace(/#/g, '@')"),
        script("x = 'elpmaxe.emca@oj'.split('').reverse().join('')"),
        script("x = 'jo'.concat('@', 'acme.example')"),
        script(f"eval(unescape('{percent(f'document.write({LINK!r})')}'))"),
        script("var p = new Array('jo', 'acme.example'); x = p[0] + '@' + p[1]"),
        script(r'document.write("jo\100acme\056example")'),
        script("writeMail('jo', 'acme', 'example')"),
        """<a href="javascript:sendMail('acme.example','jo')">x</a>""",
        """<a onclick="this.href='mai'+'lto:jo'+'@'+'acme.example'">x</a>""",
    ],
    "character_codes": [
        script(f"document.write(String.fromCharCode({codes(LINK)}))"),
        script(f"[{codes(JO)}].map(c => String.fromCharCode(c))"),
    ],
    "script_cipher": [
        f"""<a href="javascript:DeCryptX('{cryptx(JO)}')">x</a>""",
        f'<a href="#" data-cryptx="{cryptx(JO)}">x</a>',
        lookup_table(LINK),
        shuffled(LINK),
        sorted_key(JO),
        shifted_key(JO),
        enkoder(LINK),
        script(f"s={json.dumps(''.join(chr(ord(c) + 1) for c in LINK))};s.charCodeAt(i)-1"),
        script("".join(f"l[{at}]='|{ord(each)}';" for at, each in enumerate(LINK[::-1]))),
    ],
    "reversed": [
        '<a data-mail="elpmaxe.emca@oj">x</a>',
        '<span style="direction:rtl">elpmaxe.emca@oj</span>',
        '<span class="eeb-rtl"><i>elpmaxe.em</i><i class="eeb-nodis">17</i><i>ca@o</i>'
        '<i class="eeb-nodis">17</i><i>j</i></span>',
    ],
    "style_sheet": [
        f'<style>.m::after {{ color: red; content: "{JO}" }}</style><p class="big m"></p>',
        r"<style>#to a:before{content:'jo\0040 acme\2e example'}</style><p id=to><a></a></p>",
    ],
    "data_attributes": [
        f'<b data-email="{JO.encode().hex()}"></b>',
        '<a href="#" data-user="jo" data-domain="acme.example">x</a>',
        '<a href="#mailgo" data-address="jo" data-domain="acme.example">x</a>',
        '<a data-name="jo" data-domain="acme" data-tld="example"></a>',
        '<span data-email="jo[at]acme.example"></span>',
        '<span class="email" data-user="oj" data-website="elpmaxe.emca"></span>',
    ],
}
CASES = [
    pytest.param(method, html, id=f"{method}-{index}")
    for method, pages in WAYS.items()
    for index, html in enumerate(pages)
]
DISGUISES = {method.label for method in Method if method.is_disguise}


@pytest.mark.parametrize(("method", "html"), CASES)
def test_each_way_of_publishing_is_read_and_named(method, html):
    assert [(email.address, email.method) for email in read(html).emails] == [(JO, method)]


@pytest.mark.parametrize(("method", "html"), CASES)
def test_without_decoding_disguises_are_left_alone(method, html):
    assert addresses(html, decode=False) == (set() if method in DISGUISES else {JO})


def test_every_method_has_cases():
    assert set(WAYS) == {method.label for method in Method}


@pytest.mark.parametrize("case", [json.loads(line) for line in REPORTED], ids=lambda c: c["id"])
def test_faults_reported_of_other_tools(case):
    found = addresses(case["html"], url=f"https://www.{case['site']}/", region="GB")
    assert found == set(case["emails"])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Write to jo@wickerwell .com today", "jo@wickerwell.com"),
        ("jo@wickerwell. org", "jo@wickerwell.org"),
        ("büro@müller-bäckerei.example", "büro@müller-bäckerei.example"),
        ('<a href="mailto:jo@xn--mller-kva.example">jo@müller.example</a>', "jo@müller.example"),
        ("Почта: инфо@пример-сайта.рф", "инфо@пример-сайта.рф"),
        ("sean.o’neill@acme.example", "sean.o'neill@acme.example"),
        ("jo+shop@mail.acme.example", "jo+shop@mail.acme.example"),
        ("jo [dot] bloggs [at] acme [dot] example", "jo.bloggs@acme.example"),
        ("<p>jo dot bloggs at acme dot example</p>", "jo.bloggs@acme.example"),
        ("<p>info at acme.example</p>", "info@acme.example"),
        ("Reach Jo: jo77 at gmail.com", "jo77@gmail.com"),
        ("<p>acmebakes at hotmail.gr</p>", "acmebakes@hotmail.gr"),
        ("Reach Jo: jo77 at web.de", "jo77@web.de"),
        ("moc.liamg@77oj", "jo77@gmail.com"),
        ("<bdo dir=rtl>elpmaxe.rehto@oj</bdo>", "jo@other.example"),
        ("vasb@bgure.rknzcyr", "info@other.example"),
        ("Contact us at info at acme.example", "info@acme.example"),
        ("Ask jo.bloggs at acme.example", "jo.bloggs@acme.example"),
        ("r&amp;d@acme.example", "r&d@acme.example"),
        ("**jo@acme.example**", JO),
        ("JO@ACME.EXAMPLE.OPEN", JO),
        ("123456789@qq.com", "123456789@qq.com"),
        (script('{"contactEmail":"jo@other.example"}'), "jo@other.example"),
        ('<p>Show:<span style="display:none">jo@acme.example</span></p><b>a</b>@b', JO),
        ("<font>" * 5_000 + JO, JO),
        (f"</html>{JO}", JO),
    ],
)
def test_unusual_addresses_are_read_whole(html, expected):
    assert addresses(html) == {expected}


@given(
    local=st.from_regex(r"\Ajo[a-z0-9]{0,8}(?:[._-][a-z]{2,5}q)?\Z"),
    key=st.integers(0, 255),
    before=st.sampled_from(["", "Email: ", "<p>", "(", "Tel 020 7946 0018 | "]),
    after=st.sampled_from(["", ".", ", or call", "</p><p>Open", ")", "<br>www.acme.example"]),
)
def test_an_address_survives_each_encoding(local, key, before, after):
    address = f"{local}@acme.example"
    for html in (
        address,
        "".join(f"&#{ord(each)};" for each in address),
        f'<a data-cfemail="{cloudflare(address, key)}"></a>',
        script(f"document.write(String.fromCharCode({codes(address)}))"),
    ):
        assert addresses(before + html + after) == {address}


@pytest.mark.parametrize(
    "html",
    [
        f'<style>.unused::after{{content:"{JO}"}}</style><p class="used"></p>',
        '<style>.user::before{content:"@"}</style>jo<span class="other"></span>acme.example',
        "Meet us @<br>other.example",
        '<meta name="description" content="Call 0100jo@acme.example">',
        f'<b data-email="{"9f" * 32}"></b>',
    ],
)
def test_what_only_resembles_a_disguise_gives_nothing(html):
    assert addresses(html) == set()
