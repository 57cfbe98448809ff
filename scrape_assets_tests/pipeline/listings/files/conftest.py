import json
from dataclasses import dataclass

import pytest

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.core.normalise.listings import normalise
from scrape_assets.pipeline.listings.files.reader import open_listings, read_listings


@dataclass
class Reader:
    """Saves content under a name that says nothing of its format, and reads it."""

    folder: object

    def source(self, content, **options):
        if isinstance(content, list | dict):
            content = json.dumps(content)
        if isinstance(content, str):
            content = content.encode()
        if not isinstance(content, bytes):
            return FileSource(file=content, **options)
        path = self.folder / "list.dat"
        path.write_bytes(content)
        return FileSource(file=path, **options)

    def __call__(self, content, *, region=None, **options):
        rows = read_listings(self.source(content, **options), region=region).to_dicts()
        return [{**row, "extra": json.loads(row["extra"] or "{}")} for row in rows]

    def values(self, field, content, **options):
        return [row[field] for row in self(content, **options)]

    def rejected(self, content):
        with open_listings(self.source(content)) as file:
            return [
                row
                for given, unreadable in file.batches()
                for row in unreadable + normalise(given, region=None)[1]
            ]

    def refusal(self, content, **options):
        with pytest.raises(InputError) as raised:
            self(content, **options)
        return str(raised.value)


@pytest.fixture
def read(tmp_path):
    return Reader(tmp_path)
