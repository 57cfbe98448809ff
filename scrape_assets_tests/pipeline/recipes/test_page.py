import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.core.errors import InputError
from scrape_assets.pages.markup import decode_page
from scrape_assets.pipeline.recipes.files import load_recipe, shipped_files
from scrape_assets.pipeline.recipes.page import ParsedPage, Scope
from scrape_assets.pipeline.recipes.reading import read_items, values_of
from scrape_assets.pipeline.recipes.rules import FieldRule, Rule
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets_tests.stand_ins.catalogues import marked_up

URL = "https://shop.example/p"
GRAPH = [
    {"@type": "Product", "name": "Case", "url": "https://shop.example/case"},
    {"@type": "schema:Product", "name": "Phone", "url": URL, "brand": {"@id": "#b"}},
    {"@id": "#b", "@type": "Brand", "name": "A &amp; B"},
]
HTML = marked_up(
    {"@graph": GRAPH},
    body='<base href="/x/"><h1>Big<br>pho<b>ne</b><script>x</script></h1><p>call</p><p>9,50</p>'
    '<img src="1.png"><img src="1.png"><meta name="n" content="7">',
)


def read(body, **rule):
    page = ParsedPage(body, URL)
    return Scope(page, thing=page.linked_data.main(["Product"])).read(FieldRule(**rule))


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"css": "h1", "jsonld": "name"}, ("Phone", "jsonld: name")),
        ({"jsonld": "brand"}, ("A & B", "jsonld: brand")),
        ({"jsonld": "title", "css": ["h2", "h1"]}, ("Big phone", "css: h1")),
        ({"xpath": "//p", "type": "price"}, (9.5, "xpath: //p")),
        ({"css": "meta", "type": "integer"}, (7, "css: meta")),
        (
            {"css": "img", "type": "url", "many": True},
            (["https://shop.example/x/1.png"], "css: img"),
        ),
        ({"css": "p::text", "pattern": r",(\d+)"}, ("50", "css: p::text")),
        ({"css": "h1", "type": "price"}, (None, "not readable as price")),
        ({"jmespath": "length(a)"}, (None, "not found")),
        ({"default": "MDL"}, ("MDL", "default")),
    ],
)
def test_the_first_place_with_a_value_wins(rule, expected):
    assert read(HTML, **rule) == expected


@pytest.mark.parametrize("fault", ["nope()", "@a:b", "$a", "count(1)", "re:test(., '(')"])
def test_a_fault_that_only_a_page_brings_out_names_its_rule(fault):
    with pytest.raises(InputError, match=r"the recipe's xpath .//img\[@src and .* is wrong"):
        read(HTML, xpath=f"//img[@src and {fault}]")


def test_json_that_no_table_could_hold_is_mended():
    value = read(r'{"a": ["x\ud83d", NaN, 1e999, 0]}', jmespath="a", type="json").value
    assert value == ["x?", None, None, 0]


def test_entries_can_be_schema_org_objects():
    entries = Scope(ParsedPage(HTML, URL)).entries(Rule(jsonld="Product"))
    assert [each.first(Rule(jsonld="name")) for each in entries] == ["Case", "Phone"]


def test_a_chains_branches_are_items_and_its_head_office_is_not():
    common = {"url": "/", "address": "1 Elm St"}
    things = [{"@type": kind, "name": kind, **common} for kind in ("Organization", "Bakery")]
    recipe, site = load_recipe("schema-org-directory"), RecipeSite("https://shop.example")
    items = read_items(ParsedPage(marked_up(*things), URL), recipe, site)
    assert [item["name"].value for item in items] == ["Bakery"]


KEYS = st.sampled_from(
    ["@id", "@type", "name", "url", "offers", "price", "image", "address", "workflow", "item"]
)
ANY_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=5) | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@given(st.dictionaries(KEYS, ANY_JSON), ANY_JSON, st.binary(max_size=20))
def test_no_page_breaks_a_shipped_recipe(thing, crumbs, junk):
    trail = {"@type": "BreadcrumbList", "itemListElement": crumbs}
    html = marked_up({**thing, "@type": ["Product", "Store"]}, trail)
    for recipe in map(load_recipe, shipped_files()):
        for body in (html, json.dumps({"workflow": thing}), decode_page(junk)):
            for item in read_items(
                ParsedPage(body, URL), recipe, RecipeSite("https://shop.example")
            ):
                json.dumps(values_of(item), allow_nan=False, ensure_ascii=False).encode()


def test_a_malformed_attribute_is_no_obstacle():
    html = '<div itemscope itemtype="Product" {"x><a itemprop="name" href="/a" {"y>Mug</a></div>'
    assert read(html, jsonld="name").value == "Mug"
    assert read(html, css="a", type="url").value == "https://shop.example/a"
