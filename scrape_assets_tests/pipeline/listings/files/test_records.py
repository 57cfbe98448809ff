import io
import json
import struct

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrape_assets.pipeline.listings.files import json_text, limits, records
from scrape_assets.pipeline.listings.files.json_text import JsonRecords
from scrape_assets_tests.pipeline.listings.osm.test_pbf import TOWN, write_pbf

_NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | _NUMBERS | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(
    st.lists(st.fixed_dictionaries({"name": _VALUES, "NaN": st.just("a NaN")})),
    st.integers(1, 40),
    st.booleans(),
)
def test_streaming_agrees_with_loading_wherever_a_chunk_ends(values, chunk, indented):
    text = json.dumps({"n": float("nan"), "data": values}, indent=1 if indented else None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_text, "_CHUNK_CHARS", chunk)
        document = JsonRecords(io.StringIO(text))
        document.is_lines = False
        assert [value for _, value in document] == values


@pytest.mark.parametrize("value", ['"' + "x" * 110 + '"', '"' + "x" * 900 + '"', str([1] * 300)])
def test_a_record_past_the_limit_is_refused(read, monkeypatch, value):
    monkeypatch.setattr(limits, "ROW_CHARS", 100)
    content = f'[\n{{"name": "A"}},\n{{"name": "B", "note": {value}}}]'
    assert "line 3: the record is over the limit of 100" in read.refusal(content)


def test_values_of_every_kind_become_text(read):
    content = (
        '{"name": "A\\ud800", "phone": [442079460018.0, "+441134960018"], "rating": NaN,'
        ' "cid": 9182736450918273645, "hours": [{"day": 1}],'
        ' "contact": {"address": {"city": "York"}}}'
    )
    [row] = read(content, region="GB")
    assert (row["name"], row["city"], row["rating"]) == ("A?", "York", None)
    assert (row["phone"], row["other_phones"]) == ("+442079460018", ["+441134960018"])
    assert row["extra"] == {"cid": "9182736450918273645", "hours": '[{"day":1}]'}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (r'[{"name": "A\ude00 B"}, {"name": "C\ud83d\u00e9"}]', ["A? B", "C?é"]),
        (r'[{"name": "A\ud83d\ude00"}, {"name": "C\\ud83d"}]', ["A😀", r"C\ud83d"]),
        ('[{"name": "A"}]\r// more\r[{"name": "B"}]\r', ["A", "B"]),
        ('  # mine\n[{"name": "A"}]\x1a', ["A"]),
    ],
    ids=["half-an-emoji", "whole-escapes", "old-mac-line-ends", "comment-and-end-mark"],
)
def test_what_other_programs_leave_in_json_costs_no_record(read, content, names):
    assert read.values("name", content) == names


def test_a_list_of_addresses(read):
    assert read.values("site", ["a.example", "b.example"]) == ["a.example", "b.example"]
    assert read.values("site", {"urls": ["a.example", "b.example"]}) == ["a.example", "b.example"]


def test_a_key_that_first_comes_late_is_mapped(read, monkeypatch):
    monkeypatch.setattr(records, "FIRST_BATCH_ROWS", 1)
    content = [{"name": "A", "website": "a.example"}, {"name": "B", "email": "b@b.example"}]
    assert read.values("email", content) == [None, "b@b.example"]


def test_a_broken_line_is_kept_and_costs_no_other(read):
    content = '{"name": "A\n{"name": "B"}\n\n{"name": "C"}\n7\n'
    assert read.values("name", content) == ["B", "C"]
    rejected = [(row.line, row.reason) for row in read.rejected(content)]
    assert rejected == [(1, "is not valid JSON"), (5, "is not an object")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[\n{"name": "A"},\n{"name": "B', "line 3: is not valid JSON"),
        ('[{"name": "A"},', "ends early"),
        ('[{"name": "A"}\n{"name": "B"}]', "line 2: is not valid JSON (after array element"),
        ('[{"name": "A"}] 7', "expected a list or an object"),
        ('{"name" "A"}', "separated by a colon"),
        ('[{"name": "A", "x": 1e99999999999999999999}]', "line 1: is not valid JSON (a number"),
        pytest.param('[{"name": "A", "x": ' + "1" * 5000 + "}]", "too long", id="digits"),
        ('[{"a": 1}]', "no column is headed as"),
        pytest.param("[" * 100_000, "over the limit of 64 levels", id="lists"),
        pytest.param('[{"name": "A", "x": ' + "[" * 70 + "]" * 70 + "}]", "64 levels", id="cell"),
        pytest.param('{"name": "A"}\n' + '{"x":' * 100_000, "line 2: nesting", id="line"),
    ],
)
def test_unusable_json_is_refused_with_the_cause(read, content, cause):
    assert cause in read.refusal(content)


def test_a_saved_overpass_reply(read):
    element = {
        "type": "node",
        "id": 7,
        "lat": 1.5,
        "lon": 2.5,
        "tags": {"name": "A", "shop": "bakery"},
    }
    reply = {"version": 0.6, "osm3s": {}, "elements": [element]}
    assert read.values("source_id", reply) == ["node/7"]
    assert "do not apply" in read.refusal(reply, columns={"name": "x"})
    assert "incomplete" in read.refusal({**reply, "remark": "runtime error: Query timed out"})


def test_an_openstreetmap_extract(read, tmp_path):
    assert "Kiosk" in read.values("name", write_pbf(tmp_path / "download", TOWN))


def test_overture_places_in_a_file_or_a_folder(read, tmp_path):
    path = tmp_path / "release" / "part-0.parquet"
    path.parent.mkdir()
    place = {"id": "08f", "names": {"primary": "Acme"}, "categories": {"primary": "bakery"}}
    pl.DataFrame([place | {"websites": ["acme.example"], "confidence": 0.9}]).write_parquet(path)
    assert [(row["source"], row["site"]) for row in read(path)] == [("overture", "acme.example")]
    assert read(path.parent) == read(path)


def test_geoparquet(read, tmp_path, monkeypatch):
    path = tmp_path / "places"
    point = b"\x01\x01\x00\x00\x00" + struct.pack("<2d", 2.5, 48.5)
    pl.DataFrame({"name": ["A", "B"], "geometry": [point, b"other"]}).write_parquet(path)
    assert read.values("latitude", path) == [48.5, None]
    monkeypatch.setattr(limits, "ROWS", 1)
    assert "over the limit of 1 rows" in read.refusal(path)
