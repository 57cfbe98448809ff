from datetime import UTC, datetime

import duckdb
import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.warehouse.tables import ALL_TABLES
from scrape_assets.warehouse.tables.listings import RAW_LISTINGS

SEEN = datetime(2026, 3, 1, 12, 30, tzinfo=UTC)


def listings(*names):
    common = {"source": "csv", "first_seen": SEEN, "last_seen": SEEN, "extra": '{"a": "1"}'}
    return RAW_LISTINGS.frame(
        {"listing_id": name, "name": name, "queries": ["x"], **common} for name in names
    )


def put(warehouse, campaign, *names):
    with warehouse.transaction() as session:
        session.replace(RAW_LISTINGS, campaign, listings(*names))


def test_a_partition_comes_back_as_it_was_written(warehouse):
    put(warehouse, "one", "a", "b")
    assert warehouse.read(RAW_LISTINGS, "one").equals(listings("a", "b"))


@pytest.mark.parametrize("table", ALL_TABLES, ids=lambda table: table.name)
def test_an_empty_partition_has_its_declared_type(warehouse, table):
    assert warehouse.read(table, "none").schema == table.schema


def test_replacing_one_campaign_leaves_the_others(warehouse):
    put(warehouse, "one", "a")
    put(warehouse, "two", "b")
    put(warehouse, "one", "c")
    rows = warehouse.query("SELECT campaign, name FROM raw_listings ORDER BY 1").rows()
    assert rows == [("one", "c"), ("two", "b")]


def test_a_failed_transaction_changes_nothing(warehouse):
    put(warehouse, "one", "a")

    def fail_midway():
        with warehouse.transaction() as session:
            session.clear(RAW_LISTINGS, "one")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert warehouse.read(RAW_LISTINGS, "one")["name"].to_list() == ["a"]


def test_publishing_replaces_a_copy_that_a_user_holds_open(warehouse, home):
    put(warehouse, "one", "a")
    warehouse.publish()
    with duckdb.connect(home.published, read_only=True) as held:
        put(warehouse, "one", "a", "b")
        home.published.with_suffix(".duckdb.wal").write_bytes(b"left by a user's write")
        warehouse.publish()
        assert held.sql("SELECT count(*) FROM raw_listings").fetchall() == [(1,)]
    with duckdb.connect(home.published, read_only=True) as fresh:
        assert fresh.sql("SELECT count(*) FROM raw_listings").fetchall() == [(2,)]
    assert home.published.stat().st_mode & 0o777 == 0o444
    assert home.root.stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("size", [0, 4096])
def test_a_file_whose_creation_was_cut_short_is_made_again(warehouse, size):
    warehouse.path.write_bytes(bytes(size))
    warehouse.publish()
    warehouse.path.write_bytes(bytes(size))
    with pytest.raises(StoreError, match="cannot use the warehouse"):
        warehouse.publish()


def test_any_failure_on_a_full_disk_names_the_disk(home, monkeypatch):
    home.folder()
    with pytest.raises(KeyError), home.explaining_full_disk():
        raise KeyError
    monkeypatch.setattr("scrape_assets.core.home.FULL_DISK_BYTES", float("inf"))
    with pytest.raises(StoreError, match="is full"), home.explaining_full_disk():
        raise KeyError
