"""Rewrites the manual's look-up tables from the code's declarations: `make docs`.

A page marks a table with `<!-- generated: NAME -->` and `<!-- end -->`, where NAME is a key of
`BLOCKS`. The meaning of a setting, a key or a status is the docstring below its declaration.
"""

import ast
import inspect
import re
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

import typer
import yaml

from scrape_assets.api.app import routes_only
from scrape_assets.cli.app import app
from scrape_assets.core import status
from scrape_assets.core.campaign import options, sources
from scrape_assets.core.campaign.exports import ExportOptions
from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.templates import TEMPLATES
from scrape_assets.core.choices import Change
from scrape_assets.core.settings import Settings
from scrape_assets.pages.emails.sighting import Method
from scrape_assets.pipeline.exports import presets
from scrape_assets.pipeline.listings.files import layouts, limits
from scrape_assets.pipeline.recipes import model as recipes
from scrape_assets.pipeline.recipes.files import load_recipe, shipped_files
from scrape_assets.pipeline.recipes.rules import FieldRule, FieldType
from scrape_assets.pipeline.validation.verdicts import MailEvidence
from scrape_assets.service.status import CampaignStatus
from scrape_assets.warehouse.schema import Kind
from scrape_assets.warehouse.tables import ALL_TABLES, ALL_VIEWS

ROOT = Path(__file__).parents[1]
MARTS = yaml.safe_load((ROOT / "dbt_quality/models/marts/marts.yml").read_text("utf-8"))["models"]
BLOCK = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
# Each heading of the settings, by the first field under it.
_SETTING_GROUPS = {
    "home": "General",
    "contact": "Crawling",
    "smtp_sender": "Validation",
    "keep_pages_days": "Retention",
    "overture_url": "Searching",
    "redis_url": "A cluster",
}
# The sections of a campaign file that another page lists.
_SECTION_PAGES = {
    "crawl": "crawling.md#options",
    "validation": "validation.md#options",
    "scoring": "validation.md#lead-scores",
    "deduplication": "deduplication.md#leads-that-you-already-have",
    "exports": "exports.md#options",
    "quality": "quality.md#the-score",
    "alerts": "operations.md#alerts",
    "schedule": "#schedules",
}
_KEY_OF_EXPORT_OPTION = {"search": "q", "category": "categories"}


@cache
def _docstrings(owner):
    """The docstring below each name that a module, or a class or its bases, assigns."""
    if inspect.ismodule(owner):
        bodies = [ast.parse(inspect.getsource(owner)).body]
    else:
        ours = (each for each in owner.__mro__[::-1] if each.__module__.startswith("scrape_assets"))
        bodies = [ast.parse(inspect.getsource(each)).body[0].body for each in ours]
    found = {}
    for first, second in (pair for body in bodies for pair in pairwise(body)):
        match first, second:
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                found[name] = " ".join(text.split())
    return found


def _meaning(owner, name):
    assert name in _docstrings(owner), f"{owner.__name__}.{name} needs a docstring for the manual"
    return _docstrings(owner)[name]


def _table(headers, rows):
    def line(cells):
        return re.sub(" +", " ", "| " + " | ".join(c.replace("|", r"\|") for c in cells) + " |")

    return "\n".join([line(headers), "|---" * len(headers) + "|", *map(line, rows)])


def _codes(names):
    return ", ".join(f"`{name}`" for name in names)


def _default(field):
    if field.is_required():
        return "required"
    if isinstance(field.default, bool):
        return f"`{str(field.default).lower()}`"
    is_plain = isinstance(field.default, str | int | float | Path) and field.default != ""
    return f"`{field.default}`" if is_plain else ""


def _key_rows(model, prefix="", without=()):
    return [
        (f"`{prefix}{field.alias or name}`", _default(field), _meaning(model, name))
        for name, field in model.model_fields.items()
        if name not in without
    ]


def _key_table(rows):
    return _table(("Key", "Default", "Meaning"), rows)


def _keys(model, prefix="", without=()):
    return _key_table(_key_rows(model, prefix, without))


def _values(column, enum):
    return _table((column, "Meaning"), ((f"`{each}`", _meaning(enum, each.name)) for each in enum))


def _settings():
    parts = []
    for name, field in Settings.model_fields.items():
        if name in _SETTING_GROUPS:
            parts.append((_SETTING_GROUPS[name], rows := []))
        rows.append((f"`{name.upper()}`", _default(field), _meaning(Settings, name)))
    headers = ("Name", "Default", "Meaning")
    return "\n\n".join(f"## {title}\n\n{_table(headers, rows)}" for title, rows in parts)


def _campaign_keys():
    sections = ", ".join(f"[`{key}`]({page})" for key, page in _SECTION_PAGES.items())
    # Only the model requires a name: a file's own name stands in for it.
    rows = [("`name`", "", _meaning(Campaign, "name"))]
    rows += _key_rows(Campaign, without=("name", *_SECTION_PAGES))
    return f"{_key_table(rows)}\n\nThe other keys are sections: {sections}."


def _export_options():
    rows, flagless = [], dict(ExportOptions.model_fields)
    for option in typer.main.get_command(app).commands["export"].params:
        if option.param_type_name == "option":
            key = _KEY_OF_EXPORT_OPTION.get(option.name, option.name)
            flags = _codes((*option.opts, *option.secondary_opts))
            rows.append((flags, f"`{key}`" if flagless.pop(key, None) else "", option.help))
    table = _table(("Option", "Key", "Meaning"), rows)
    return f"{table}\n\nThese keys have no option: {_codes(flagless)}."


def _routes():
    areas = defaultdict(list)
    for path, methods in routes_only().openapi()["paths"].items():
        short = path.removeprefix("/api").replace("/campaigns/{name}/", "…/")
        [area] = {tag for operation in methods.values() for tag in operation["tags"]}
        areas[area].append(f"{'/'.join(methods).upper()} {short}")
    rows = ((area.capitalize(), _codes(routes)) for area, routes in areas.items())
    return _table(("Area", "Routes"), rows)


def _verdicts():
    # A blocklist's "no" is only cached: the address keeps the evidence that DNS gave.
    shown = (each for each in MailEvidence if each is not MailEvidence.NOT_BLOCKLISTED)
    rows, last = [], None
    for each in shown:
        verdict = f"`{each.status}`" if each.status != last else ""
        rows.append((verdict, f"`{each}`", _meaning(MailEvidence, each.name)))
        last = each.status
    return _table(("`email_status`", "`status_reason`", "Meaning"), rows)


def _email_methods():
    plain = _codes(each.label for each in Method if not each.is_disguise)
    disguises = _codes(each.label for each in Method if each.is_disguise)
    return f"The plain methods are {plain}.\n\nThe disguises are {disguises}."


def _presets():
    rows = (
        (f"`{key}`", crm.name, f"{crm.rows_per_import:,}" if crm.rows_per_import else "")
        for key, crm in presets.LAYOUTS.items()
    )
    return _table(("Preset", "For", "Most rows in one import"), rows)


def _layouts():
    by_licence = defaultdict(list)
    for layout in layouts.LAYOUTS:
        by_licence[layout.licence or "As in the file"].append(layout.source)
    rows = ((_codes(names), licence) for licence, names in by_licence.items())
    return _table(("`source`", "Licence recorded"), rows)


def _file_limits():
    def amount(name):
        value = getattr(limits, name)
        return f"{value // limits.GIB} GiB" if name.endswith("_BYTES") else f"{value:,}"

    rows = ((text, amount(name)) for name, text in _docstrings(limits).items())
    return _table(("What", "Limit"), rows)


def _shipped_recipes():
    shipped = {name: load_recipe(name) for name in shipped_files()}
    rows = ((f"`{name}`", each.kind, each.description) for name, each in shipped.items())
    return _table(("Recipe", "Kind", "Reads"), rows)


def _column_row(column):
    kind = "" if column.kind is Kind.TEXT else f" {column.kind.value}"
    choices = f" One of {_codes(column.choices)}." if column.choices else ""
    return f"`{column.name}`{kind}", column.doc + choices


def _columns():
    parts, described, alike = [], {}, {}
    for table in (*ALL_TABLES, *ALL_VIEWS):
        start = "A view, with one" if table.view else "One"
        parts += [f"### {table.name}", f"{start} row per {table.grain}."]
        if (twin := alike.setdefault(frozenset(table.columns), table.name)) != table.name:
            parts.append(f"It has the columns of `{twin}`.")
            continue
        repeated = [column for column in table.columns if column in described]
        # The lead tables carry long runs of an earlier table's columns.
        repeated = repeated if len(repeated) > 10 else []
        for earlier in dict.fromkeys(described[column] for column in repeated):
            names = (each.name for each in repeated if described[each] == earlier)
            parts.append(f"As in `{earlier}`: {_codes(names)}.")
        if own := [column for column in table.columns if column not in repeated]:
            parts.append(_table(("Column", "Meaning"), map(_column_row, own)))
        described = dict.fromkeys(own, table.name) | described
    return "\n\n".join(parts)


def _marts():
    parts = []
    for mart in MARTS:
        rows = ((f"`{each['name']}`", each["description"]) for each in mart["columns"])
        parts += [f"### {mart['name']}", mart["description"], _table(("Column", "Meaning"), rows)]
    return "\n\n".join(parts)


BLOCKS = {
    "settings": _settings,
    "campaign-keys": _campaign_keys,
    "schedule-keys": lambda: _keys(options.Schedule, "schedule."),
    "file-keys": lambda: _keys(sources.FileSource),
    "search-keys": lambda: _keys(sources.SearchSource),
    "recipe-source-keys": lambda: _keys(sources.RecipeSource),
    "crawl-keys": lambda: _keys(options.CrawlOptions, "crawl."),
    "validation-keys": lambda: _keys(options.ValidationOptions, "validation."),
    "scoring-keys": lambda: _key_table(
        _key_rows(options.Weights, "scoring.weights.") + _key_rows(options.Tiers, "scoring.tiers.")
    ),
    "deduplication-keys": lambda: _keys(options.DeduplicationOptions, "deduplication."),
    "quality-keys": lambda: _keys(options.QualityOptions, "quality."),
    "alert-keys": lambda: _keys(options.AlertOptions, "alerts."),
    "export-options": _export_options,
    "recipe-keys": lambda: _keys(recipes.Recipe),
    "sitemap-keys": lambda: _keys(recipes.SitemapDiscovery),
    "list-keys": lambda: _keys(
        recipes.ListDiscovery, without=recipes.SitemapDiscovery.model_fields
    ),
    "field-keys": lambda: _keys(FieldRule),
    "field-types": lambda: _values("Type", FieldType),
    "email-methods": _email_methods,
    "shipped-recipes": _shipped_recipes,
    "templates": lambda: _table(
        ("Template", "Finds"), ((f"`{each.key}`", each.description) for each in TEMPLATES)
    ),
    "routes": _routes,
    "presets": _presets,
    "layouts": _layouts,
    "file-fields": lambda: f"The fields are {_codes(sources.FIELDS)}.",
    "file-limits": _file_limits,
    "site-statuses": lambda: _values("Status", status.SiteStatus),
    "site-matches": lambda: _values("`site_match`", status.SiteMatch),
    "verdicts": _verdicts,
    "choice-reasons": lambda: _values("`reason`", status.ChoiceReason),
    "no-email-reasons": lambda: _values("`no_email_reason`", status.NoEmailReason),
    "changes": lambda: _values("`change`", Change),
    "alert-kinds": lambda: _values("Kind", options.AlertKind),
    "campaign-statuses": lambda: f"A campaign's status is one of {_codes(CampaignStatus)}.",
    "columns": _columns,
    "marts": _marts,
}


def filled(text):
    """A page's text with each of its marked blocks written anew."""
    return BLOCK.sub(lambda block: f"{block[1]}\n{BLOCKS[block[2]]()}\n\n{block[3]}", text)


if __name__ == "__main__":
    for page in (ROOT / "docs").glob("*.md"):
        page.write_text(filled(page.read_text("utf-8")), "utf-8")
