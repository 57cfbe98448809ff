import io
import os

import pyarrow.parquet as pq
import pytest

from scrape_assets.core.errors import AbortError
from scrape_assets.demo.web import CannedReply
from scrape_assets.pipeline.listings.overture import extracts
from scrape_assets_tests.pipeline.listings.search.conftest import names
from scrape_assets_tests.stand_ins.businesses import Business
from scrape_assets_tests.stand_ins.overture import BUCKET, Overture, parquet, record

RELEASE = "2026-12-16.0"
AUSTIN = [
    Business("Pecan Dental", 2, 3, website="https://pecan.example/", phone="+15125550142"),
    Business("Corner Dental", 18, 18),
    Business("Lakeline Plumbing", 1, 1, kind="plumber"),
]
FAR_AWAY = [Business("Prairie Dental", 900, 0)]


@pytest.fixture
def overture(web, monkeypatch):
    overture = Overture(web)
    monkeypatch.setenv("AWS_ENDPOINT_URL", overture.endpoint)
    return overture


@pytest.fixture(params=["s3", "http"])
def either_way(request, overture, monkeypatch):
    """Without an S3 endpoint, a mirror's files are read over HTTP."""
    if request.param == "http":
        monkeypatch.delenv("AWS_ENDPOINT_URL")
    return overture


@pytest.mark.parametrize("older", [False, True])
def test_the_latest_release_is_searched_in_either_schema(search, either_way, older):
    either_way.publish("2026-11-18.0", [Business("Bygone Dental")])
    either_way.publish(RELEASE, AUSTIN, FAR_AWAY, older=older)

    [found] = search({"overture_url": either_way.url})

    assert (found.name, found.source, found.source_id) == (
        "Pecan Dental",
        "overture",
        "gers-Pecan Dental",
    )
    assert (found.websites, found.phones) == (("https://pecan.example/",), ("+15125550142",))
    assert (found.licence, found.query) == ("CDLA-Permissive-2.0", "dentist in Austin, TX, US")


def test_only_the_wanted_files_row_groups_and_columns_are_fetched(search, either_way):
    businesses = [
        Business(f"Dentist {town}-{number}", town * 100, number / 100)
        for town in range(-2, 3)
        for number in range(400)
    ]
    near, _ = either_way.publish(RELEASE, businesses, FAR_AWAY, rows_per_group=400)

    assert len(search({"overture_url": either_way.url})) == 400

    content = either_way.objects[near]
    group = pq.read_metadata(io.BytesIO(content)).row_group(2)
    chunks = {
        chunk.path_in_schema: range(start, start + chunk.total_compressed_size)
        for chunk in map(group.column, range(group.num_columns))
        for start in [chunk.dictionary_page_offset or chunk.data_page_offset]
    }
    unwanted = chunks.pop("sources.list.element.record_id")
    first, last = chunks["id"].start, max(chunk.stop for chunk in chunks.values())
    reads = [read for _, read in either_way.reads if len(read) > 1 and read.stop < len(content)]
    assert {key for key, _ in either_way.reads} == {near}
    assert all(first <= read.start and read.stop <= last for read in reads)
    assert 0 < sum(map(len, reads)) < len(unwanted) / 4


def test_the_bucket_is_read_anonymously_and_without_instance_metadata(
    search, overture, web, monkeypatch
):
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "someone")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "something")
    overture.publish(RELEASE, AUSTIN)

    search({"overture_url": overture.url})

    assert any("aws-sdk" in request.headers["user-agent"] for request in web.log)
    assert not any("authorization" in request.headers for request in web.log)
    assert os.environ["AWS_EC2_METADATA_DISABLED"] == "true"


@pytest.mark.parametrize(
    "url",
    [
        "{endpoint}/stac",
        "{endpoint}/stac/",
        "{endpoint}/{bucket}/{key}",
        "s3://{bucket}",
        "s3://{bucket}/release/",
        "s3://{bucket}/release/{release}",
        "s3://{bucket}/release/{release}/theme=places/type=place/*",
        "s3://{bucket}/{key}",
        "{folder}",
        "file://{folder}/release/{release}",
        "{folder}/{key}",
    ],
)
def test_the_setting_may_name_a_catalogue_a_bucket_or_local_files(search, overture, tmp_path, url):
    for release in ("2026-10-21.0", "2026-11-18.0"):
        overture.publish(release, [Business("Bygone Dental")])
    key, *_ = overture.publish(RELEASE, AUSTIN, FAR_AWAY, FAR_AWAY)
    for name, content in overture.objects.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    parts = {"endpoint": overture.endpoint, "bucket": BUCKET, "key": key, "release": RELEASE}

    assert names(search({"overture_url": url.format(folder=tmp_path, **parts)})) == ["Pecan Dental"]


def test_a_server_without_ranges_is_read_whole(search, web):
    web.add(web.address, {"/places.parquet": parquet([record(each) for each in AUSTIN])})
    url = web.url(web.address, "/places.parquet")
    assert names(search({"overture_url": url})) == ["Pecan Dental"]


def test_without_latest_or_an_index_the_newest_child_is_listed_in_the_bucket(search, overture):
    overture.publish(RELEASE, AUSTIN, indexed=False)
    overture.publish("2026-11-18.0", [Business("Bygone Dental")])
    del overture.catalogue["latest"]
    assert names(search({"overture_url": overture.url})) == ["Pecan Dental"]


def test_an_extract_serves_other_trades_and_smaller_areas_until_the_next_release(search, overture):
    settings = {"overture_url": overture.url}
    overture.publish("2026-11-18.0", AUSTIN)
    search(settings)
    overture.reads.clear()

    assert names(search(settings, find="plumbers", radius_km=5)) == ["Lakeline Plumbing"]
    assert not overture.reads

    search(settings, options=["refresh"])
    assert overture.reads

    overture.publish(RELEASE, [Business("New Dental")])
    assert names(search(settings)) == ["New Dental"]


def test_the_extract_stands_in_when_the_catalogue_is_down(search, overture, web, told):
    overture.publish(RELEASE, AUSTIN)
    search({"overture_url": overture.url})
    web.add(web.address, {"/stac/catalog.json": CannedReply(status=503)})

    assert names(search({"overture_url": overture.url})) == ["Pecan Dental"]
    assert any(
        f"cached extract of Overture release {RELEASE}" in line and "503" in line for line in told
    )


def test_offline_a_named_endpoint_is_not_asked_but_its_extract_is_used(
    search, overture, web, monkeypatch
):
    settings = {"overture_url": f"s3://{BUCKET}"}
    overture.publish(RELEASE, AUSTIN)
    search(settings)
    web.log.clear()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://localhost:{web.port}")

    assert names(search(settings, options=["offline"])) == ["Pecan Dental"]
    with pytest.raises(AbortError, match=r"not cached.*without --offline"):
        search(settings, options=["offline"], radius_km=50)
    assert not web.log


def test_an_interrupted_download_leaves_no_extract(search, overture, home, monkeypatch):
    def interrupted(file, boxes):
        raise KeyboardInterrupt

    overture.publish(RELEASE, AUSTIN)
    monkeypatch.setattr(extracts, "read_tables", interrupted)
    with pytest.raises(KeyboardInterrupt):
        search({"overture_url": overture.url})
    assert not list(home.folder("cache", "search", "overture").iterdir())


@pytest.mark.parametrize("zeroed", [slice(-200, None), slice(200)], ids=["footer", "data"])
def test_a_damaged_extract_is_fetched_again(search, overture, home, zeroed):
    overture.publish(RELEASE, AUSTIN)
    search({"overture_url": overture.url})
    [extract] = home.folder("cache", "search", "overture").iterdir()
    content = bytearray(extract.read_bytes())
    content[zeroed] = bytes(200)
    extract.write_bytes(content)

    assert names(search({"overture_url": overture.url})) == ["Pecan Dental"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read Overture's places"),
        (b"not parquet at all", "cannot read Overture's places"),
        (parquet([{"id": "1", "title": "x"}]), "schema that this version cannot read"),
    ],
    ids=["deleted", "damaged", "new-schema"],
)
def test_an_unreadable_release_aborts(search, either_way, content, message):
    [key] = either_way.publish(RELEASE, AUSTIN)
    del either_way.objects[key]
    if content:
        either_way.objects[key] = content
    with pytest.raises(AbortError, match=message):
        search({"overture_url": either_way.url})


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("{endpoint}/elsewhere", "catalogue at .* answered HTTP 404"),
        ("{endpoint}/page.json", "did not answer with a STAC catalogue"),
        (f"s3://{BUCKET}/release/2020-01-01.0", "deleted after 60 days"),
        (f"s3://{BUCKET}/release/{RELEASE}/theme=buildings", "holds no Overture places"),
    ],
)
def test_a_wrong_address_aborts_with_the_cause(search, overture, web, url, message):
    overture.publish(RELEASE, AUSTIN)
    web.add(web.address, {"/page.json": "<h1>Welcome</h1>"})
    with pytest.raises(AbortError, match=message):
        search({"overture_url": url.format(endpoint=overture.endpoint)})


def test_a_mirror_without_an_index_aborts_rather_than_turn_to_the_public_bucket(search, web):
    mirror = Overture(web)
    mirror.publish(RELEASE, AUSTIN, indexed=False)
    with pytest.raises(AbortError, match="no readable index"):
        search({"overture_url": mirror.url})
