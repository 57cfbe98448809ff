import duckdb
import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.core.home import FORMAT_VERSION
from scrape_assets.warehouse import migrations
from scrape_assets.warehouse.migrations import migrate, stored_version
from scrape_assets.warehouse.published import read_published


def add_column(name):
    return f"ALTER TABLE audit_log ADD {name} TEXT"


def columns(connection):
    return connection.sql("FROM audit_log").columns


def set_version(connection, version):
    connection.execute("UPDATE meta.store SET format_version = ?", [version])


def test_a_new_store_has_the_current_version(warehouse):
    with warehouse.connect() as connection:
        assert stored_version(connection) == FORMAT_VERSION


def test_each_missing_step_runs_once_and_in_order(warehouse, home, monkeypatch):
    steps = {FORMAT_VERSION - back: add_column(f"back_{back}") for back in range(3)}
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    with warehouse.connect() as connection:
        set_version(connection, FORMAT_VERSION - 2)
        migrate(connection, home)
        migrate(connection, home)
        assert columns(connection)[-3:] == ["happened_at", "back_1", "back_0"]
        assert stored_version(connection) == FORMAT_VERSION


def test_a_step_that_fails_leaves_the_store_as_it_was(warehouse, home, monkeypatch):
    steps = {FORMAT_VERSION: f"{add_column('one')}; DROP TABLE absent"}
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    with warehouse.connect() as connection:
        set_version(connection, FORMAT_VERSION - 1)
        with pytest.raises(duckdb.CatalogException):
            migrate(connection, home)
    with duckdb.connect(warehouse.path) as connection:
        assert "one" not in columns(connection)
        assert stored_version(connection) == FORMAT_VERSION - 1


def test_a_store_from_a_newer_release_is_refused(warehouse, home):
    with warehouse.connect() as connection:
        set_version(connection, FORMAT_VERSION + 1)
    with pytest.raises(StoreError, match="upgrade scrape-assets"), read_published(home):
        pass


def test_a_damaged_published_copy_says_how_to_mend_it(warehouse, home):
    home.published.write_bytes(b"not a database" * 1000)
    with pytest.raises(StoreError, match="Delete it"), read_published(home):
        pass
