import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.suppression.blocklist import Blocklist, marker
from scrape_assets.suppression.contacts import blocklist_of, parse_contact
from scrape_assets.suppression.frames import holding, markers_in, redact_frame, redact_json

JANE, ACME, LONDON = "jane@acme.example", "acme.example", "+442079460018"


def listing(*values):
    return blocklist_of(map(parse_contact, values))


def is_held(text, blocklist):
    """The column search and the single-text search must always agree."""
    found = blocklist.found_in(text)
    assert holding(pl.Series([text, None]), blocklist).to_list() == [found, False]
    return found


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        (JANE, "Write to Jane@ACME.example.", "Write to #."),
        (JANE, "mailto:jane@acme.example?subject=hi", "mailto:#?subject=hi"),
        (JANE, "/c?a=1&to=jane%40acme.example&b=2", "/c?a=1&to=#&b=2"),
        (JANE, "x%20jane%40acme%2Eexample", "x%20#"),
        (JANE, "bo%40b.example&cc=jane%40acme.example", "bo%40b.example&cc=#"),
        (JANE, "jane [at] acme [dot] example", "#"),
        (JANE, "Email us at jane(at)acme.example", "Email us at #"),
        (JANE, "ask jane at acme dot example now", "ask # now"),
        (JANE, "jane&#64;acme.example", "#"),
        (JANE, r"line\njane\u0040acme.example\n", r"line\n#\n"),
        (JANE, "'jane@acme.example'", "'#'"),
        (JANE, "bo@b.example;jane@acme.example/bo@b.example", "bo@b.example;#/bo@b.example"),
        (JANE, "see...jane@acme.exampleTel 5", "see...#Tel 5"),
        (JANE, "jane@acme.example.Next", "#.Next"),
        (JANE, "jane@acme.example- or call", "#- or call"),
        (JANE, "邮箱jane@acme.example电话", "邮箱#电话"),
        ("j.o'neil+x@acme.example", "to=j.o%27neil%2Bx%40acme.example", "to=#"),
        ("r&d@acme.example", "<t>r&amp;d@acme.example</t>", "<t>#</t>"),
        ("jörg@bücher.example", r"j\u00f6rg@b\u00fccher.example", "#"),
        ("jörg@bücher.example", "jörg@xn--bcher-kva.example", "#"),
        (ACME, "https://www.Acme.example:8080/a", "https://#:8080/a"),
        (ACME, "by bo@mail.acme.example, too", "by #, too"),
        (ACME, "u=https%3A%2F%2Facme.example", "u=https%3A%2F%2F#"),
        (ACME, "bo [at] acme [dot] example", "#"),
        (LONDON, "Call 020 7946 0018.", "Call #."),
        (LONDON, "Call +44 (0)20 7946-0018", "Call #"),
        (LONDON, "tel:%2B44%2020%207946%200018", "tel:#"),
        (LONDON, "0044 20 7946 0018", "#"),
        (LONDON, "wa.me/442079460018", "wa.me/#"),
        (LONDON, "Floor 3 020 7946 0018 020 7946 0019", "Floor 3 # 020 7946 0019"),
        (LONDON, "+44 20 7946 0019 020 7946 0018", "+44 20 7946 0019 #"),
        ("+12025550188", "(202) 555-0188 or 1.202.555.0188", "# or #"),
    ],
)
def test_a_contact_is_erased_however_it_is_written(value, text, expected):
    assert is_held(text, listing(value))
    assert listing(value).redact(text, "#") == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (JANE, "mary.jane@acme.example"),
        (JANE, "mary-jane@acme.example and o'jane@acme.example"),
        (JANE, "jane@acme.example.org"),
        (JANE, "jane@acme.examples"),
        (JANE, "janet@acme.example, acme.example"),
        (ACME, "notacme.example my-acme.example acme.example.org"),
        ("john.smith", "john.smith@acme.example"),
        (LONDON, "020 7946 00181"),
        (LONDON, "+1 207 946 0018"),
        ("+12079460018", "+44 20 7946 0018"),
        ("+4555676097", "55.676097"),
        ("+4520261225", "2026-12-25"),
        ("+4555676097", "c0ffe55676097a"),
    ],
)
def test_other_contacts_and_numbers_stay_whole(value, text):
    assert not is_held(text, listing(value))
    assert listing(value).redact(text) == text


_PIECES = [JANE, ACME, "020 7946 0018", "@", " at ", " dot ", "%40", "%2F", "\\n", "é", "+", "7"]
_TEXTS = st.lists(st.sampled_from([*_PIECES, *" .,;:/-_'\"()xA"]), max_size=12).map("".join)


@given(_TEXTS, st.sampled_from([JANE, ACME, LONDON]))
def test_columns_and_single_texts_agree(text, value):
    is_held(text, listing(value))


@given(st.dictionaries(_TEXTS, _TEXTS | st.integers() | st.lists(_TEXTS, max_size=3), max_size=4))
def test_json_stays_json(document):
    redacted = redact_json(
        json.dumps({**document, "to": JANE, "n": 2079460018}), listing(JANE, LONDON)
    )
    assert json.loads(redacted).items() >= {"to": None, "n": None}.items()


def test_a_frame_loses_the_contact_from_texts_lists_and_json():
    frame = pl.DataFrame(
        {
            "lead_id": ["2079460018", "b", "c"],
            "email": ["bo@b.example", JANE, None],
            "others": [[], [JANE, "bo@b.example"], None],
            "extra": ['{"a": "1"}', json.dumps({JANE: f"ask\n{JANE}", "b": [JANE]}), None],
        }
    )
    assert redact_frame(frame, listing(JANE, LONDON)).rows() == [
        frame.row(0),
        ("b", None, ["bo@b.example"], '{"[forgotten]": "ask\\n[forgotten]", "b": [null]}'),
        frame.row(2),
    ]
    assert redact_frame(frame, listing("nobody@b.example")) is frame
    assert redact_frame(frame, Blocklist()) is frame


def test_the_markers_of_a_frame_include_those_of_each_contact_in_it():
    markers = set(markers_in(pl.DataFrame({"a": [f"ask {JANE}"], "b": [["020 7946 0018"]]})))
    assert all(markers & set(parse_contact(value).markers) for value in (JANE, ACME, LONDON))


@pytest.mark.parametrize("unit", ["a", "a@", "a.", "1 ", "a dot ", "%40", "/", "a at "])
def test_long_runs_of_near_misses_are_searched_to_the_end(unit):
    assert listing(JANE, "b.example", LONDON).found_in(f"{unit * 3000}, {JANE}")


def test_markers_never_change():
    assert marker("email", JANE) == "9d0d92c6ec9e6a67fbece20d8ec61553"


@pytest.mark.parametrize("typed", ["straße.example", "STRAẞE.example", "xn--strae-oqa.example"])
@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("https://www.xn--strae-oqa.example/kontakt", True),
        ("Schreiben Sie an post@straße.example.", True),
        ("_dmarc.straße.example", True),
        pytest.param("post@strasse.example", False, id="another-business"),
    ],
)
def test_a_host_has_one_marker_however_it_is_spelt(typed, text, is_found):
    assert blocklist_of([parse_contact(typed)]).found_in(text) is is_found
