"""What a site's own scripts give without a browser."""

import pytest

from scrape_assets.core.campaign.model import RunOptions
from scrape_assets.demo.web import CannedReply

HOST = "app.example"
OWN = ["desk@app.example"]
SHELL = "<title>App</title><div id='root'></div><script type=module src='/a/index-1.js'></script>"
LIBRARIES = """
/*! buffer | @author Ann Lee <ann.lee@gmail.com> */
/**
 * Report faults to bo.ek@gmail.com, or call +1 202 555 0190
 */
var p={name:"curve",author:{name:"Cy Oh",email:"cy.oh@gmail.com"},by:"Di Wu <di.wu@gmail.com>"};
var n=1; // ask ed.ng@gmail.com
h("input",{placeholder:"jo.bloggs@gmail.com"}),h("input",{placeholder:"+1 202 555 0191"});
h("polyline",{points:"202 555 0192"});var q=/["']/g,u="https://k3y@errors.example/4";
if(m==="root.user@gmail.com")send({to:"inbox.dev@gmail.com"});throw Error("Ask fay.li@gmail.com");
var r=[{name:"Gil Ko",email:"gil.ko@gmail.com"},{name:"Hal Yi",phone:"+1 202 555 0193"}];
"""


def script(code, **headers):
    return CannedReply(code, content_type="application/javascript", headers=headers)


@pytest.fixture
def read(crawl, web):
    def crawled(routes, **fields):
        options = {"render": False, **fields.pop("crawl", {})}
        return crawl(web.add(HOST, {"/": SHELL, **routes}), country="US", crawl=options, **fields)

    return crawled


@pytest.mark.parametrize(
    ("code", "addresses", "phones"),
    [
        ("", [], []),
        ('h("a",{href:"mailto:desk@app.example?subject=Hi"})', OWN, []),
        ('h("p",{children:"Write to desk@app.example today"})', OWN, []),
        ("const s={email:'app.desk@gmail.com',phone:'2025550143'}", ["app.desk@gmail.com"], ["43"]),
        ("f.innerHTML=`<footer>\n<b>desk@app.example</b>\n<i>(202) 555-0143</i>`", OWN, ["43"]),
        (
            'h("a",{href:"tel:+12025550143"}),h("a",{href:"https://wa.me/12025550144"})',
            [],
            ["43", "44"],
        ),
        ('h("p",{children:"Call (202) 555-0143"})', [], ["43"]),
        ('var m={author:"App",email:"desk@app.example"}', OWN, []),
        ('var s="desk\\u0040app.example"', OWN, []),
        ('var u="desk",d="app.example";a.href="mailto:"+u+"@"+d;', OWN, []),
    ],
)
def test_a_bundle_gives_its_own_contacts_and_no_librarys(read, code, addresses, phones):
    crawled = read({"/a/index-1.js": script(LIBRARIES + "x();" * 5000 + code)})
    assert crawled.addresses == addresses
    assert crawled.phones["phone"].to_list() == [f"+120255501{end}" for end in phones]


def test_chunks_and_data_are_followed_but_not_libraries_or_other_sites(read, web):
    entry = f"""import a from"./vendor-2.js";import("{web.url("cdn.example", "/b.js")}");
        const c=()=>import("./Contact-3.js")"""
    routes = {
        "/a/index-1.js": script(entry),
        "/a/Contact-3.js": script('fetch("data/site.json")'),
        "/data/site.json": CannedReply('{"mail": "desk@app.example"}', content_type="text/json"),
    }
    crawled = read(routes)
    assert crawled.emails.select("email", "source_url").rows() == [
        (*OWN, web.url(HOST, "/data/site.json"))
    ]
    assert [request.path for request in web.log] == ["/robots.txt", "/", *routes]


def test_scripts_are_left_alone_where_a_page_gives_the_address(read, web):
    read({"/": f"{SHELL}<p>desk@app.example</p>"})
    assert web.paths(HOST) == ["/robots.txt", "/"]


def test_scripts_obey_robots_and_their_number_is_bounded(read, web):
    tags = "".join(f"<script src='/{folder}/{n}.js'></script>" for folder in "ab" for n in range(9))
    read({"/": tags, "/robots.txt": "User-agent: *\nDisallow: /a/", "*": script("go()")})
    assert [path for path in web.paths(HOST) if path.endswith(".js")] == ["/b/0.js"]


def test_an_unchanged_script_keeps_its_address(read):
    full = script('a="desk@app.example"', ETag='"1"')
    routes = {
        "/a/index-1.js": lambda r: CannedReply(status=304) if "if-none-match" in r.headers else full
    }
    read(routes)
    again = read(routes, options=RunOptions(refresh=True))
    assert (again.pages.filter(role="file")["http_status"].item(), again.addresses) == (304, OWN)


def test_an_assembled_address_counts_as_disguised(read):
    routes = {"/a/index-1.js": script('show("desk"+"@"+"app.example")')}
    assert read(routes).addresses == OWN
    assert read(routes, crawl={"decode_emails": False}).addresses == []


def test_a_bundle_that_the_site_no_longer_loads_is_not_read_again(read):
    read({"/a/index-1.js": (old := script('a="old@app.example"'))})
    routes = {"/": SHELL.replace("-1", "-2"), "/a/index-1.js": old, "/a/index-2.js": script("a=1")}
    assert read(routes, options=RunOptions(refresh=True)).addresses == []
