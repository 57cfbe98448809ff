import json

import pytest


def test_the_tables_exist_before_any_run(cli):
    result = cli("sql", "SELECT campaign, lead_id FROM deduplicated_leads", "--json")
    assert (result.status, json.loads(result.out)) == (0, [])


def test_json_holds_plain_values(cli):
    query = "SELECT 'é' t, [1, 2] l, 1.50 d, 'nan'::double n, TIMESTAMP '2026-03-01 12:00' w"
    assert json.loads(cli("sql", query, "--json").out) == [
        {"t": "é", "l": [1, 2], "d": 1.5, "n": None, "w": "2026-03-01T12:00:00+00:00"}
    ]


def test_scraped_text_is_neither_markup_nor_an_escape_sequence(cli):
    out = cli("sql", "SELECT '[red]x[/red] :smile: ' || chr(27) || '[2J' || repeat('y', 300)").out
    assert "[red]x[/red] :smile:  [2J" + "y" * 300 in out


def test_every_row_is_printed(cli):
    assert "1500" in cli("sql", "FROM range(1501)").out.split()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELEKT 1", "syntax error"),
        ("FROM nope", "nope"),
        ("DELETE FROM raw_listings", "read-only"),
    ],
)
def test_a_bad_query_is_bad_input(cli, query, cause):
    result = cli("sql", query)
    assert result.status == 2
    assert cause in result.err
