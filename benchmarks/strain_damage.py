"""A run over a damaged crawl-store file: `python -m benchmarks.strain_damage`."""

import argparse
import random
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.strain_faults import METHOD, report, scenarios

_BLOCK = 4096


def _overwrite(path, start, data):
    with path.open("rb+") as file:
        file.seek(start)
        file.write(data)


def _ask(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return [value for (value,) in database.execute(sql)]


def lose_header(path, _):
    _overwrite(path, 0, bytes(100))


def cut_short(path, _):
    path.write_bytes(path.read_bytes()[: 2 * _BLOCK + 100])


def empty(path, _):
    path.write_bytes(b"")


def scramble_the_index_of_pages(path, rng):
    [block] = _ask(path, "SELECT rootpage FROM sqlite_master WHERE name = 'pages'")
    _overwrite(path, (block - 1) * _BLOCK, rng.randbytes(_BLOCK))


def scramble_the_bodies(path, rng):
    [block] = _ask(path, "SELECT rootpage FROM sqlite_master WHERE name = 'copies'")
    _overwrite(path, (block - 1) * _BLOCK, rng.randbytes(_BLOCK))


def flip_a_bit_in_each_body(path, rng):
    """SQLite has no checksums, so this is damage that it cannot see."""
    data = path.read_bytes()
    for body in _ask(path, "SELECT packed FROM copies"):
        if (start := data.find(body)) >= 0:
            at = start + rng.randrange(len(body) // 2, len(body))
            _overwrite(path, at, bytes([data[at] ^ 1 << rng.randrange(8)]))


DAMAGES = (
    lose_header,
    cut_short,
    empty,
    scramble_the_index_of_pages,
    scramble_the_bodies,
    flip_a_bit_in_each_body,
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    rng, passed = random.Random(parser.parse_args().seed), 0
    print(f"Method: the file with the most pages is damaged before a later run. {METHOD}")
    print("Target: that very run succeeds, and equals an undisturbed run.")
    with tempfile.TemporaryDirectory() as name, scenarios(Path(name)) as (_, later):
        for damage in DAMAGES:
            home = later.prepare(Path(name, "damaged"))
            files = sorted(home.glob("crawl/pages/*.sqlite"))
            damage(max(files, key=lambda path: _ask(path, "SELECT count(*) FROM copies")), rng)
            label = damage.__name__.replace("_", " ").capitalize()
            passed += report(label, later.rerun_faults(home))
            shutil.rmtree(home)
    print(f"Passed: {passed} of {len(DAMAGES)}.")
    return 0 if passed == len(DAMAGES) else 1


if __name__ == "__main__":
    sys.exit(main())
