import asyncio
import subprocess
import sys

from scrape_assets.net.pace_store import SqlitePace

HOLD_AND_EXIT = """
import asyncio, pathlib, sys
from scrape_assets.net.pace_store import SqlitePace
asyncio.run(SqlitePace(pathlib.Path(sys.argv[1])).acquire("a.example", 3600))
"""


def test_host_is_held_by_one_at_a_time_and_then_rests(tmp_path):
    async def take_turns(first, second):
        assert await first.acquire("a.example", 3600) == 0
        assert await second.acquire("b.example", 3600) == 0
        assert await second.acquire("a.example", 3600) > 0
        await first.release("a.example", 1000)
        assert 900 < await second.acquire("a.example", 3600) <= 1000

    with SqlitePace(tmp_path / "pace") as first, SqlitePace(tmp_path / "pace") as second:
        asyncio.run(take_turns(first, second))


def test_host_held_by_a_process_that_died_comes_free(tmp_path):
    async def take(pace):
        waits = []
        while wait := await pace.acquire("a.example", 1):
            waits.append(wait)
            assert sum(waits) < 5
            await asyncio.sleep(wait)
        return waits

    subprocess.run([sys.executable, "-c", HOLD_AND_EXIT, tmp_path / "pace"], check=True)
    with SqlitePace(tmp_path / "pace") as pace:
        assert asyncio.run(take(pace))
