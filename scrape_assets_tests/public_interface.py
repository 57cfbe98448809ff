"""Rewrites public_interface.txt from the code: `python -m scrape_assets_tests.public_interface`."""

import dataclasses
import inspect
import json
from pathlib import Path

import typer

import scrape_assets
from scrape_assets.api.app import routes_only
from scrape_assets.cli.app import app
from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.settings import ENV_PREFIX, Settings
from scrape_assets.pages import records
from scrape_assets.pipeline.recipes.files import shipped_files
from scrape_assets.pipeline.recipes.model import Recipe
from scrape_assets.warehouse.tables import ALL_TABLES, ALL_VIEWS
from scrape_assets_tests.table_reference import MARTS

SNAPSHOT = Path(__file__).with_suffix(".txt")
_HEADER = """\
# What users' scripts, files and queries depend on. A released line may be added to, never removed.
# To rewrite this file: python -m scrape_assets_tests.public_interface
"""


def interface():
    spec = routes_only().openapi()
    sections = {
        "Commands": _commands(typer.main.get_command(app), "scrape-assets"),
        "Settings": (f"{ENV_PREFIX}{name.upper()}" for name in sorted(Settings.model_fields)),
        "Campaign keys": sorted(set(_keys(Campaign.model_json_schema()))),
        "Recipe keys": sorted(set(_keys(Recipe.model_json_schema()))),
        "Shipped recipes": shipped_files(),
        "Columns": _columns(),
        "Routes": _routes(spec),
        "Fields of requests and replies": _fields(spec),
        "Python": _python(),
    }
    parts = ("\n".join((f"\n[{title}]", *lines, "")) for title, lines in sections.items())
    return _HEADER + "".join(parts)


def _commands(command, path):
    arguments = (each for each in command.params if each.param_type_name == "argument")
    yield " ".join((path, *map(_argument, arguments)))
    for option in command.params:
        if option.param_type_name == "option":
            flags = "/".join((*option.opts, *option.secondary_opts))
            yield f"{path} {flags}{'' if option.is_flag else ' VALUE'}{'...' * option.multiple}"
    for name, child in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(child, f"{path} {name}")


def _argument(argument):
    name = (argument.metavar or argument.name).upper().strip("[].") + "..." * (argument.nargs < 0)
    return name if argument.required else f"[{name}]"


def _keys(root, schema=None, path=""):
    """Each key of a JSON schema as a dotted path, and each of its fixed values."""
    schema = root if schema is None else schema
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    yield from (f"{path} = {value}" for value in schema.get("enum", ()))
    for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from _keys(root, choice, path)
    for keyword, step in (("items", "[]"), ("additionalProperties", ".*")):
        if isinstance(schema.get(keyword), dict):
            yield from _keys(root, schema[keyword], path + step)
    for child in schema.get("patternProperties", {}).values():
        yield from _keys(root, child, f"{path}.*")
    for name, child in schema.get("properties", {}).items():
        key = f"{path}.{name}".lstrip(".")
        is_plain = isinstance(child.get("default"), str | int | float)
        yield f"{key} (default {json.dumps(child['default'])})" if is_plain else key
        yield from _keys(root, child, key)


def _columns():
    for table in (*ALL_TABLES, *ALL_VIEWS):
        for column in table.columns:
            choices = f": {', '.join(column.choices)}" if column.choices else ""
            yield f"{table.name}.{column.name} {column.kind.value}{choices}"
    for mart in MARTS:
        yield from (f"{mart['name']}.{column['name']}" for column in mart["columns"])


def _routes(spec):
    for path, methods in sorted(spec["paths"].items()):
        for method, operation in sorted(methods.items()):
            names = [p["name"] for p in operation.get("parameters", ()) if p["in"] == "query"]
            yield f"{method.upper()} {path}{' ?' * bool(names)}{' '.join(sorted(names))}"


def _fields(spec):
    for name, schema in sorted(spec["components"]["schemas"].items()):
        yield f"{name}: {', '.join(sorted(schema.get('properties') or schema.get('enum', ())))}"


def _python():
    for name in scrape_assets.__all__:
        signature = inspect.signature(getattr(scrape_assets, name))
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        yield f"{name}{inspect.Signature(bare)}"
    for record in (records.Contacts, records.Email, records.Phone, records.Business):
        yield f"{record.__name__}: {', '.join(each.name for each in dataclasses.fields(record))}"


if __name__ == "__main__":
    SNAPSHOT.write_text(interface(), "utf-8")
