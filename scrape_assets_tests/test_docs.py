"""The manual's examples run, and its references match the product."""

import ast
import re
import shlex

import pytest
import typer
import yaml

from scrape_assets.cli.app import app
from scrape_assets.core.campaign.model import Campaign, parse_campaign
from scrape_assets_tests import table_reference
from scrape_assets_tests.loopback_web import authority, dns, on_loopback, web  # noqa: F401
from scrape_assets_tests.people.conftest import okapi  # noqa: F401
from scrape_assets_tests.table_reference import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(*languages):
    fence = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        (page.name, text)
        for page in PAGES
        for language, text in fence.findall(page.read_text("utf-8"))
        if language in languages
    ]


def command_examples():
    """The words after `scrape-assets` in each example of a command."""
    texts = (text.replace("\\\n", "") for _, text in examples("sh", "console", ""))
    lines = (line.removeprefix("$ ") for text in texts for line in text.splitlines())
    commands = (line.partition(" > ")[0] for line in lines if line.startswith("scrape-assets "))
    return [shlex.split(command, comments=True)[1:] for command in commands]


def anchors(page):
    without_targets = re.sub(r"\]\([^)]*\)", "]", page.read_text("utf-8"))
    headings = re.findall(r"^#+ (.*)", without_targets, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8"))
    targets = [(page.parent / path if path else page, anchor) for path, anchor in links]
    broken = [
        (path.name, anchor)
        for path, anchor in targets
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_generated_tables_are_current():
    texts = {page.name: page.read_text("utf-8") for page in PAGES}
    stale = [name for name, text in texts.items() if table_reference.filled(text) != text]
    assert stale == [], "run `make docs`"
    shown = [name for text in texts.values() for _, name, _ in table_reference.BLOCK.findall(text)]
    assert sorted(shown) == sorted(table_reference.BLOCKS)


def test_campaign_examples_are_valid():
    fragments = [(page, yaml.safe_load(text)) for page, text in examples("yaml")]
    campaigns = [
        parse_campaign({"name": "example", "sources": [{"file": "a.csv"}], **fields}, origin=page)
        for page, fields in fragments
        if isinstance(fields, dict) and fields.keys() & (Campaign.model_fields.keys() - {"name"})
    ]
    assert len(campaigns) >= 5


def test_command_examples_parse():
    assert len(command_examples()) >= 40
    for words in command_examples():
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context(command.name, words)


@pytest.mark.parametrize(("page", "source"), examples("python"), ids=lambda text: text[:20])
@pytest.mark.usefixtures("on_loopback")
def test_python_examples_give_the_values_in_their_comments(page, source, okapi):  # noqa: F811
    # The test's site has a port of its own.
    source = source.replace('"okapi.example"', repr(okapi["website"]))
    names, lines, checked = {}, source.splitlines(), 0
    for statement in ast.parse(source).body:
        _, is_claim, claim = lines[statement.end_lineno - 1].partition("  # ")
        if is_claim:
            assert eval(ast.unparse(statement), names) == ast.literal_eval(claim)  # noqa: S307
            checked += 1
        else:
            exec(ast.unparse(statement), names)  # noqa: S102
    assert checked


@pytest.mark.no_cover
def test_sql_examples_run_on_the_demo_and_marts_are_as_described(cli, demo_world, published):
    assert cli("run", "shops.csv", "--name", "demo").status == 0
    in_commands = [("a command", words[1]) for words in command_examples() if words[0] == "sql"]
    for page, statement in [*examples("sql"), *in_commands]:
        result = cli("sql", statement, "--json")
        assert result.status == 0, (page, result.err)
        assert page not in ("README.md", "tables.md") or result.out != "[]\n", statement
    for mart in table_reference.MARTS:
        columns = [name for name, *_ in published(f"DESCRIBE {mart['name']}")]
        assert columns == ["campaign", *(column["name"] for column in mart["columns"])]
