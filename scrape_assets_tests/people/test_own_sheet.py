import csv
import os
import time
from datetime import date

import openpyxl
import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.service import privacy
from scrape_assets.suppression.contacts import parse_contact
from scrape_assets_tests.leads_for_export import read_rows


def enriched(user, file, to="out.csv", **options):
    user.run(file=file, **options)
    return user.export(to=to, own_sheet=True).batch.path


def test_every_row_comes_back_in_order_with_its_values(user, okapi):
    site = okapi["website"]
    given = [
        ["Leads for May"],
        ["Firma", "Web", "E-Mail", "Telefon", "Note", "Note"],
        ["Zephyr Shoes", "", "", "0202 555", " =keep\nthis", "007"],
        ["Okapi Books", site, "SAM@okapi.example", "", "", ""],
        [],
        ["Okapi Books", site, "", "+1 202 555 0101", "twice", ""],
        ["", "", "", "", "a stray note", ""],
    ]
    with (user.folder / "mine.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file, delimiter=";").writerows(given)

    with enriched(user, "mine.csv").open(encoding="utf-8-sig", newline="") as file:
        found = list(csv.reader(file, delimiter=";"))

    given[3][3], given[5][2] = "+12025550101", "info@okapi.example"
    assert [row[:6] for row in found] == given
    added = [dict(zip(found[1][6:], row[6:], strict=False)) for row in found[2:]]
    reasons = [row.get("no_email_reason") for row in added]
    assert reasons == ["no_website", "", None, "", "not_a_listing"]
    assert (added[1]["other_email"], added[1]["email_source_url"]) == ("info@okapi.example", "")
    assert (added[3]["contact_name"], added[3]["platform"]) == ("Marta Velloso", "wordpress")


@pytest.mark.parametrize("ben", ["Ben Tarrow", "\x1b[32mBen\x1b[0m Tarrow\u200b"])
def test_a_person_gets_their_own_address(user, okapi, ben):
    user.write(*({**okapi, "Full name": name, "Email": ""} for name in (ben, "Ida Rennick")))

    found = [row["Email"] for row in read_rows(enriched(user, "co.csv"))]

    assert found == ["b.tarrow@okapi.example", "info@okapi.example"]


def test_a_workbook_keeps_its_types_formulas_and_other_sheets(user, okapi):
    book = openpyxl.Workbook()
    book.active.append(["Company", "Website", "Email", "Since", "Sum"])
    book.active.append(["Okapi Books", okapi["website"], None, date(2024, 5, 1), "=1+1"])
    book.active["A2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Notes")["A1"] = "Call on Mondays"
    book.save(user.folder / "mine.xlsx")

    found = openpyxl.load_workbook(enriched(user, "mine.xlsx", "out.xlsx"))

    row = found.worksheets[0][2]
    assert (row[2].value, row[3].value.date(), row[4].value) == (
        "info@okapi.example",
        date(2024, 5, 1),
        "=1+1",
    )
    assert row[0].font.bold
    assert found["Notes"]["A1"].value == "Call on Mondays"


@pytest.mark.parametrize("to", ["out.csv", "out.xlsx"])
def test_scraped_text_is_no_formula(user, web, to):
    page = '<title>Okapi Books</title><meta name="description" content="=HYPERLINK(1)">'
    user.write({"name": "Okapi Books", "website": web.add("okapi.example", {"/": page})})

    path = enriched(user, "co.csv", to)

    if to.endswith("csv"):
        assert read_rows(path)[0]["description"] == "'=HYPERLINK(1)"
    else:
        cells = {cell.value: cell.data_type for cell in openpyxl.load_workbook(path).active[2]}
        assert cells["=HYPERLINK(1)"] == "s"


def test_a_sheet_that_comes_back_gains_no_second_set_of_columns(user, okapi):
    user.write(okapi)
    first = enriched(user, "co.csv", "first.csv", offline=True)
    assert read_rows(first)[0]["no_email_reason"] == "not_crawled"

    (row,) = read_rows(enriched(user, "first.csv", "second.csv"))

    assert list(row) == list(read_rows(first)[0])
    assert (row["email"], row["no_email_reason"]) == ("info@okapi.example", "")


def test_a_bare_list_of_sites_gets_a_header(user, okapi):
    (user.folder / "sites.txt").write_text(f"{okapi['website']}\n")

    (row,) = read_rows(enriched(user, "sites.txt"))

    assert (row["website"], row["email"]) == (okapi["website"], "info@okapi.example")


def test_a_business_that_has_opted_out_gets_nothing_but_its_reason(user, okapi):
    user.write(okapi)
    privacy.suppress(user.warehouse, [parse_contact("marta@okapi.example")])

    (row,) = read_rows(enriched(user, "co.csv"))

    assert {name: value for name, value in row.items() if value} == {
        **okapi,
        "no_email_reason": "suppressed",
    }


def test_a_file_that_has_changed_since_its_run_is_refused(user):
    user.run({"name": "Zephyr Shoes"}, offline=True)
    os.utime(user.write({"name": "Heron Quay"}), (time.time() + 5,) * 2)

    with pytest.raises(InputError, match="has changed since it was read"):
        user.export(own_sheet=True)
