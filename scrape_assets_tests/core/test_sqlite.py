from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from scrape_assets.core.errors import StoreError
from scrape_assets.core.sqlite import Database

SCHEMA = (
    "CREATE TABLE shops (name TEXT); INSERT INTO shops VALUES ('Yew')",
    "ALTER TABLE shops ADD visits INTEGER DEFAULT 0",
    "UPDATE shops SET visits = visits + 1",
)


def shops(schema):
    with Database(Path("shops.sqlite"), schema) as database:
        return database.execute("SELECT * FROM shops")


@pytest.mark.parametrize("found", range(1, 4))
def test_an_older_file_gets_each_missing_step_once(found):
    shops(SCHEMA[:found])
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(shops, [SCHEMA] * 4)) == [[("Yew", 1)]] * 4


def test_a_step_that_fails_leaves_the_file_as_it_was():
    shops(SCHEMA[:1])
    with pytest.raises(StoreError, match="no such table"):
        shops((*SCHEMA, "DROP TABLE absent"))
    assert shops(SCHEMA[:1]) == [("Yew",)]


def test_a_newer_file_is_refused():
    shops(SCHEMA)
    with pytest.raises(StoreError, match="newer"):
        shops(SCHEMA[:2])
