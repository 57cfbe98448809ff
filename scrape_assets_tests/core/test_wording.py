import ast
import re
from pathlib import Path

import pytest

import scrape_assets
from scrape_assets.core.wording import Phrase, for_dashboard

FLAG = re.compile(r"(?<![\w-])--[a-z]{2}")
# Only a terminal shows these files' messages, or the flags are another program's.
NOT_IN_DASHBOARD = re.compile(
    r"cli/|core/wording|net/browser|orchestration/dbt_project|service/doctor"
)
TERMINAL_ONLY = ("--name", "--to ", "--where")


def test_a_message_names_a_flag_only_through_a_phrase():
    package, found = Path(scrape_assets.__file__).parent, []
    for path in package.rglob("*.py"):
        text = path.read_text("utf-8")
        if NOT_IN_DASHBOARD.match(path.relative_to(package).as_posix()) or not FLAG.search(text):
            continue
        nodes = list(ast.walk(ast.parse(text)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        strings = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        found += [(path.name, n.value) for n in strings if FLAG.search(str(n.value))]
    assert [each for each in found if not any(flag in each[1] for flag in TERMINAL_ONLY)] == []


def test_each_phrase_has_flags_in_a_terminal_and_none_in_the_dashboard():
    for phrase in Phrase:
        assert f"{phrase}" == phrase.in_terminal
        assert for_dashboard(f"so {phrase}.") == f"so {phrase.in_dashboard}."
        assert not re.search("--|[_`]", phrase.in_dashboard)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/srv/my lists/a b.csv: no such file", "a b.csv: no such file"),
        ("The run failed: /srv/a.csv: is empty", "The run failed: a.csv: is empty"),
        ("/srv/campaigns/a.yaml, line 2: not and/or", "a.yaml, line 2: not and/or"),
        ("cannot use the data folder /srv/data: Permission denied", None),
        ("https://a.example/b/c: found '/x/y', 'guest_house'", None),
    ],
)
def test_an_input_is_named_without_its_folder(message, expected):
    assert for_dashboard(message) == (expected or message)
