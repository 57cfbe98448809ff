import pytest

from scrape_assets.pipeline.listings.files import limits, table


def test_a_bad_row_is_kept_with_its_line_and_costs_no_other(read):
    content = (
        "My list\n"
        "name,city\n"
        '"Two\nlines",York\n'
        '"Unclosed,Leeds\n'
        "Plain,Hull\n"
        '"Quoted, Ltd",Bath\n'
        "Comma, Ltd,Ely\n"
        ",Ripon\n"
        "Exported on 3 May\n"
    )
    assert read.values("name", content) == ["Two lines", "Plain", "Quoted, Ltd"]
    rejected = {row.line: row for row in read.rejected(content)}
    assert sorted(rejected) == [5, 8, 9, 10]
    assert "never closed" in rejected[5].reason
    assert rejected[8].content == {"name": "Comma", "city": "Ltd", "surplus cells": ["Ely"]}
    assert "no name" in rejected[9].reason
    assert rejected[9].content["city"] == "Ripon"


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ('"Wonky" Spoon', '"Wonky" Spoon'),
        ('"The "Wonky" Spoon, Cafe"', 'The "Wonky" Spoon, Cafe'),
        ('"The \\"Wonky\\" Spoon"', 'The "Wonky" Spoon'),
        ('"Spoon" ', "Spoon"),
        ('12" Pizza', '12" Pizza'),
        ("'=Sum Cafe", "=Sum Cafe"),
        ("'t Hoekje", "'t Hoekje"),
        ("Total Fitness", "Total Fitness"),
        ("#1 Nails", "#1 Nails"),
    ],
)
def test_a_name_whose_meaning_is_plain_is_read(read, cell, name):
    assert [(r["name"], r["city"]) for r in read(f"name,city\n{cell},York\n")] == [(name, "York")]


def test_a_single_column_keeps_its_commas(read):
    assert read.values("name", 'Company\nAcme, Inc\n"Bee, Ltd"\nHotel\n') == [
        "Acme, Inc",
        "Bee, Ltd",
        "Hotel",
    ]


def test_a_bare_list_of_addresses(read):
    content = "# my sites\nhttps://a.example/x,y\n\nB.EXAMPLE\nnot a site\nc.example, d.example\n"
    assert read.values("site", content) == ["a.example", "b.example", "c.example", "d.example"]
    assert [(row.line, row.content["website"]) for row in read.rejected(content)] == [
        (5, "not a site")
    ]


@pytest.mark.parametrize("first", ["company.website", "store.name", "www.link"])
def test_a_domain_is_never_taken_for_a_header(read, first):
    assert len(read(f"{first}\nb.example\n")) == 2


def test_columns_without_a_header_can_be_numbered(read):
    content = "Hotel,acme.example\nBee,bee.example\n"
    assert "--column name=1" in read.refusal(content)
    assert read.values("name", content, columns={"name": 1, "website": 2}) == ["Hotel", "Bee"]


def test_rows_are_the_same_across_batches(read, monkeypatch):
    content = "name,note\n" + "".join(f"Shop {number},n{number}\n" for number in range(9))
    whole = read(content)
    monkeypatch.setattr(table, "BATCH_CELLS", 4)
    assert read(content) == whole
    assert len(whole) == 9


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("FILE_BYTES", "name\n" + "a\n" * 20, "its size is over the limit"),
        ("CELL_CHARS", "name\na\n" + "x" * 21, "line 3: a cell is over the limit of 20 characters"),
        ("ROW_CHARS", "name\n" + "x" * 30, "line 2: the line is over the limit"),
        ("ROWS", "name\n" + "a\n" * 21, "its length is over the limit of 20 rows"),
        ("COLUMNS", "name" + ",x" * 20, "over the limit of 20 columns"),
    ],
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 20)
    assert cause in read.refusal(content)


def test_quotes_that_never_balance_are_refused_rather_than_reread_for_ever(read):
    assert "a quote is never closed" in read.refusal("name,city\n" + 'x","y\n' * 3000)
