import csv
import json

import openpyxl
import pytest

from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.erasure.suppression_file import read_suppression_file

LISTED = ["jane@acme.example", "beta.example", "+12025550188"]


def values(path, region="US"):
    return [contact.value for contact in read_suppression_file(path, region).contacts]


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("jane@acme.example\nbeta.example\n+12025550188", "utf-8"),
        (
            "# Opt-outs\r\n\r\nJANE@acme.example \r\n@beta.example\r\n(202) 555-0188\r\n",
            "utf-8-sig",
        ),
        ("jane@acme.example\n# old.example\nbeta.example # a rival\nTel: +1 202 555 0188", "utf-8"),
        ("jane@acme.example\nbeta.example www.beta.example\n+1-202-555-0188", "utf-8"),
        ("Jane <jane@acme.example>\rwww.beta.example\r'+12025550188\r", "utf-16"),
        (
            'Name;E-Mail;Site;Tel;Seit;Lat;ZIP\n"Müller, J.";jane@acme.example;'
            'https://beta.example/;="2025550188";25.12.2026;42.3601234;01999-1234\n',
            "cp1252",
        ),
        ("jane@acme.example\tbeta.example\t12025550188.0\t2026-12-25 10:00\n", "utf-8"),
        ('[{"email": "jane@acme.example"}]\nbeta.example\n2025550188\n2025550188', "utf-8"),
    ],
)
def test_a_list_is_read_as_people_save_it(tmp_path, text, codec):
    path = tmp_path / "optouts.txt"
    path.write_bytes(text.encode(codec))
    assert values(path) == LISTED
    assert read_suppression_file(path, "US").problems == []


def test_the_region_gives_the_code_page(tmp_path):
    path = tmp_path / "optouts.txt"
    path.write_bytes("michał@acme.example\n".encode("cp1250"))
    assert values(path, region="PL") == ["michał@acme.example"]


def test_every_sheet_of_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["a@b.example c@d.example", "Beta Ltd"])
    book.create_sheet().append([12025550188])
    book.save(tmp_path / "optouts.xlsx")
    assert values(tmp_path / "optouts.xlsx") == ["a@b.example", "c@d.example", "+12025550188"]


def test_what_resembles_a_contact_is_never_passed_over_silently(tmp_path):
    path = tmp_path / "optouts.csv"
    path.write_text("jo@gmail.com,gmail.com\nbo@acme\n4.41633E+11\n+1 202 555\n")
    found = read_suppression_file(path, None)
    assert [contact.value for contact in found.contacts] == ["jo@gmail.com"]
    named = [problem.split("'")[1] for problem in found.problems]
    assert named == ["bo@acme", "4.41633E+11", "+1 202 555", "gmail.com"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty|holds no email"),
        ("Name\nAcme", "holds no email"),
        ("202 555 0188", "--region"),
    ],
)
def test_a_file_that_gives_nothing_or_needs_a_region_is_refused(tmp_path, text, cause):
    (tmp_path / "optouts.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        values(tmp_path / "optouts.csv", region=None)


SENT = [
    ["Bounces of March"],
    ["Subject", "From", "Recipient", "Reply-To", "sender_email"],
    ["Hello, again", "Us, Ltd <me@us.example>", "jo@tern.example", "re@us.example", "x@us.example"],
]


@pytest.mark.parametrize("only_emails", [True, False])
@pytest.mark.parametrize("name", ["sent.csv", "sent.xlsx", "sent.jsonl", "sent.txt"])
def test_senders_are_left_out_with_a_word(tmp_path, name, only_emails):
    path, record = tmp_path / name, dict(zip(*SENT[1:], strict=True))
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in SENT:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(SENT)
    elif path.suffix == ".jsonl":
        path.write_text(json.dumps(record))
    else:
        path.write_text("\n".join(f"{key}: {value}" for key, value in record.items()))
    found = read_suppression_file(path, "US", only_emails=only_emails)
    assert [contact.value for contact in found.contacts] == ["jo@tern.example"]
    assert [each.split("'")[1] for each in found.problems] == ["From", "Reply-To", "sender_email"]


@pytest.mark.parametrize("only_emails", [True, False])
def test_a_contact_that_is_spelt_out_or_in_a_sentence_is_reported(tmp_path, only_emails):
    spelt = ["hi at tern.example", "hi[at]tern[dot]example", "hi AT tern DOT example"]
    others = ["drop tern.example please", "call (202) 555-0188"]
    plain = ["jo@acme.example", "J. Smith at Acme Inc.", "asked on 2026-12-25 10:00"]
    path = tmp_path / "optouts.txt"
    path.write_text("\n".join([*spelt, *others, *plain]))
    problems = read_suppression_file(path, "US", only_emails=only_emails).problems
    assert [each.split("'")[1] for each in problems] == (spelt if only_emails else spelt + others)
