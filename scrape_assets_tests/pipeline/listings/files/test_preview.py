import gzip
import os

import pytest

from scrape_assets.core.campaign.model import parse_campaign
from scrape_assets.core.errors import InputError
from scrape_assets.pipeline.listings.files import limits
from scrape_assets.pipeline.listings.files.reader import preview_file


def test_a_preview_shows_the_mapping_and_the_first_rows(read):
    source = read.source("Firma;Telefon;Notiz\nAcme;030 123456;x\nBee;;\n".encode("utf-16"))
    preview = preview_file(source, region="DE")
    assert (preview.format, preview.layout) == ("CSV with semicolons, utf-16", None)
    assert (preview.mapping, preview.unmapped) == ({"name": "Firma", "phone": "Telefon"}, ["Notiz"])
    shown = [(row["name"], row["phone"]) for row in preview.rows]
    assert shown == [("Acme", "+4930123456"), ("Bee", None)]


@pytest.mark.parametrize(
    ("head", "row"), [("name\n", "Acme\n"), ("[", '{"name": "Acme"},'), ("", '{"name": "Acme"}\n')]
)
def test_a_preview_imports_only_the_start(read, monkeypatch, head, row):
    monkeypatch.setattr(limits, "CELL_CHARS", 10)
    source = read.source(head + row * 2000 + row.replace("Acme", "Acme" * 5))
    assert len(preview_file(source).rows) == 5


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", "is empty"),
        (b"a,b\n1,2\n", "found 'a', 'b'"),
        (b"<!DOCTYPE html><p>Log in", "HTML or XML"),
        (b"%PDF-1.7", "PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old .xls"),
        pytest.param(gzip.compress(b"name\nAcme", mtime=0), "unpack it", id="gzip"),
        pytest.param(b"\x89PNG" + bytes(range(256)), "neither text nor", id="picture"),
        (b"PAR1 cut short", "damaged Parquet"),
    ],
)
def test_an_unusable_file_is_named_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=rf"list\.dat: .*{cause}"):
        preview_file(read.source(content))


def test_what_is_not_a_file_is_refused(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert "no such file" in read.refusal(tmp_path / "missing.csv")
    assert "is a folder" in read.refusal(tmp_path)
    assert "not a regular file" in read.refusal(tmp_path / "pipe")
    assert "cannot be read" in read.refusal(tmp_path / "pipe" / "inside")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"sources": [{"file": "a", "columns": {"nmae": "x"}}]}, "'nmae' is not a field"),
        ({"sources": [{"file": "a", "encoding": "base64"}]}, "not an encoding"),
        ({"sources": [{"file": "a"}], "social_hosts": ["a.example/b"]}, "not a host name"),
    ],
)
def test_a_wrong_option_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        parse_campaign({"name": "shops", **fields})
