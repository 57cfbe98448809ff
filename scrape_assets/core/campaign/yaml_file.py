"""Reads the YAML of a campaign or recipe file."""

import io
import re
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from scrape_assets.core.campaign.sources import is_recipe_file
from scrape_assets.core.encoding import code_pages, detect_encoding
from scrape_assets.core.errors import InputError
from scrape_assets.core.files import read_at_most

MAX_CAMPAIGN_BYTES = 1_000_000
# Keys whose values are paths, which the file gives relative to its own folder.
_PATH_KEYS = frozenset({"file", "crm_file"})
# Text copied from a web page has no-break spaces, which YAML would read as part of a key.
_PASTED_SPACES = re.compile(r"(?:^|(?<=[:-]))[ \xa0]+", re.MULTILINE)
_REGION = re.compile(rb"^region:\W*([A-Za-z]{2})\b", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys and aliases: one hides an edit, the other can expand without bound."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def fetch_alias(self) -> None:
        problem = "a value that starts with * must be in quotes"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())


def read_campaign_fields(path: Path) -> dict[str, Any]:
    """The file's keys, not yet validated, with its paths made absolute."""
    fields = read_mapping(path, "campaign", key="sources")
    anchored: dict[str, Any] = with_absolute_paths(fields, path.absolute().parent)
    return anchored


def read_text(path: Path, kind: str) -> str:
    """The text of a YAML file. Errors call it a `kind` file."""
    data = read_at_most(path, MAX_CAMPAIGN_BYTES, f"{kind} file")
    region = _REGION.search(data)
    # Only editors on Windows still save in a code page.
    windows_page = code_pages(region[1].decode().upper() if region else None)[:1]
    if encoding := detect_encoding(io.BytesIO(data), windows_page):
        with suppress(UnicodeError):
            return io.TextIOWrapper(io.BytesIO(data), encoding).read()
    raise InputError(f"{path}: is not text in one known encoding; save it as UTF-8")


def read_mapping(path: Path, kind: str, *, key: str) -> dict[str, Any]:
    """The keys of a YAML file. Errors call it a `kind` file, which should have `key`."""
    text = _PASTED_SPACES.sub(lambda pasted: " " * len(pasted[0]), read_text(path, kind))
    try:
        fields = yaml.load(text, _Loader)  # noqa: S506
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        raise InputError(f"{path}{line}: not valid YAML: {problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path}: a {kind} file is a mapping with a `{key}` key")
    return fields


def names_a_file(key: object, value: object) -> bool:
    if not isinstance(value, str):
        return False
    return key in _PATH_KEYS or (key == "recipe" and is_recipe_file(value))


def with_absolute_paths(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [with_absolute_paths(item, folder) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        str(key): str((folder / Path(item).expanduser()).resolve())
        if names_a_file(key, item)
        else with_absolute_paths(item, folder)
        for key, item in value.items()
    }
