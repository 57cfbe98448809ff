import duckdb
import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.warehouse.migrations import CURRENT_VERSION, MIGRATIONS, migrate, stored_version
from scrape_assets.warehouse.published import read_published


def add_column(name):
    return lambda connection, home: connection.sql(f"ALTER TABLE audit_log ADD {name} TEXT")


def columns(connection):
    return connection.sql("FROM audit_log").columns


def test_a_new_store_has_the_current_version(warehouse):
    with warehouse.connect() as connection:
        assert stored_version(connection) == CURRENT_VERSION


def test_each_missing_step_runs_once_and_in_order(warehouse, home):
    later = (*MIGRATIONS, add_column("one"), add_column("two"))
    with warehouse.connect() as connection:
        migrate(connection, home, later[:-1])
        migrate(connection, home, later)
        migrate(connection, home, later)
        assert columns(connection)[-2:] == ["one", "two"]
        assert stored_version(connection) == CURRENT_VERSION + 2


def test_a_step_that_fails_leaves_the_store_as_it_was(warehouse, home):
    def half_done(connection, home):
        add_column("one")(connection, home)
        connection.sql("DROP TABLE no_such_table")

    with pytest.raises(duckdb.CatalogException), warehouse.connect() as connection:
        migrate(connection, home, (*MIGRATIONS, half_done))
    with warehouse.connect() as connection:
        assert "one" not in columns(connection)
        assert stored_version(connection) == CURRENT_VERSION


def test_a_store_from_a_newer_release_is_refused(warehouse, home):
    with warehouse.connect() as connection:
        migrate(connection, home, (*MIGRATIONS, add_column("one")))
    with pytest.raises(StoreError, match="upgrade scrape-assets"), read_published(home):
        pass


def test_a_damaged_published_copy_says_how_to_mend_it(warehouse, home):
    home.published.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match="Delete it"), read_published(home):
        pass
