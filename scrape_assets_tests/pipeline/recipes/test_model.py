import re
from pathlib import Path

import pytest
import yaml

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.recipes.model import parse_recipe

GOOD = {"kind": "catalogue", "discover": {"sitemap": "auto"}, "fields": {"a": {"css": "p"}}}
LIST = {"list": "/a", "items": {"css": "li"}}


def field(**rule):
    return {"fields": {"a": rule}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (field(css="p[["), "fields.a.css.0: 'p[[' is not a CSS selector"),
        (field(xpath="//p[nope()]"), "is not XPath"),
        (
            field(css="meta[proper|y='a']"),
            "is not a CSS selector: XPath error: Undefined namespace",
        ),
        (field(xpath="//li[nope()]"), "is not XPath"),
        (field(xpath="//li[a[$nope]]"), "is not XPath"),
        (field(xpath="//li[@a=']'][contains(.)]"), "is not XPath"),
        (field(xpath="//li[re:test(., '(')]"), "is not XPath"),
        (field(jmespath="a.["), "is not JMESPath"),
        (field(jsonld="a[0]"), "is not a property path"),
        (field(jsonld="name"), "needs a `jsonld_type`"),
        (field(css="p", pattern="("), "is not a regular expression"),
        (field(css="p", pattern={"match": "a", "gives": r"\1"}), "gives: invalid group"),
        (field(required=True), "needs one of the keys jsonld"),
        (field(css="p", requird=True), "fields.a.requird: unknown key"),
        (field(css="p", **{"from": "list"}), "needs `discover.list`"),
        ({"fields": {"url": {"css": "a"}}}, "every item has this column"),
        ({"kind": "directory"}, "needs a `name`"),
        ({"items_per_page": "any"}, "needs a `jsonld_type`"),
        ({"discover": {}}, "needs one of the keys sitemap, list"),
        ({"discover": {**LIST, "list": "/{pages}"}}, "{pages} is unknown"),
        ({"discover": {**LIST, "list": "/{cursor}"}}, "go together"),
        ({"discover": {**LIST, "list": "/{page}", "next": {"css": "a"}}}, "page by one of"),
        ({"discover": LIST, "fetch": "/{id}"}, "needs {id} and `discover.id`"),
        ({"headers": {"X": "${HOME}"}}, "must start with SCRAPE_ASSETS_SECRET_"),
        ({"base_url": "ftp://x.example"}, "is not a web address"),
        ({"base_url": "https://me:pw@x.example"}, "must not hold a user"),
    ],
)
def test_a_wrong_recipe_is_refused_with_its_cause(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_recipe(GOOD | change)


@pytest.mark.parametrize(
    "rule",
    [
        {"xpath": "(//li[a[@href]][position() < last()])[2]"},
        {"xpath": """//li[. = "it's [" or re:test(., '[0-9]]')][has-class('a')]"""},
        {"css": "ul > li:nth-child(2n+1):not(.a) a[href*='x[]']::attr(href)"},
    ],
)
def test_sound_predicates_are_accepted(rule):
    assert parse_recipe(GOOD | field(**rule)).fields["a"].places == list(rule.items())


def test_a_base_url_may_be_a_bare_host():
    campaign = parse_campaign({"name": "a", "sources": [{"recipe": "a", "base_url": "x.example/"}]})
    assert campaign.sources[0].title == "a at https://x.example"


def test_the_recipes_in_the_docs_are_valid():
    text = (Path(__file__).parents[3] / "docs" / "recipes.md").read_text("utf-8")
    recipes = re.findall(r"```yaml\n(kind:.*?)```", text, re.DOTALL)
    assert len([parse_recipe(yaml.safe_load(each)) for each in recipes]) >= 2
