"""Uploads, which are the only files that a request can name."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.campaign.yaml_file import names_a_file
from scrape_assets.core.errors import FieldError, InputError
from scrape_assets.core.geography import parse_region
from scrape_assets.core.home import Home
from scrape_assets.core.models import Record
from scrape_assets.operations.store import Store
from scrape_assets.operations.uploads import Uploads
from scrape_assets.pipeline.listings.files.outline import Outline, outline_file
from scrape_assets.pipeline.listings.files.reader import Preview, preview_file
from scrape_assets.pipeline.listings.succession import successor


class Upload(Record):
    file: str
    """What to give as a source's `file`, or for any other key that names a file."""
    size_bytes: int


def store_upload(store: Store, filename: str, content: BinaryIO) -> Upload:
    path = Uploads(store.home).add(filename, content)
    return Upload(file=str(path), size_bytes=path.stat().st_size)


def preview_upload(store: Store, source: FileSource, region: str | None) -> Preview:
    return preview_file(source, region=_checked_region(store, source, region))


def outline_upload(store: Store, source: FileSource, region: str | None) -> Outline:
    return outline_file(source, _checked_region(store, source, region))


def succeed_with_upload(
    store: Store, source: FileSource, older: FileSource, region: str | None
) -> FileSource:
    return successor(source, older, _checked_region(store, source, region))


def _checked_region(store: Store, source: FileSource, region: str | None) -> str | None:
    if source.file not in Uploads(store.home).paths():
        raise FieldError(("source.file", "is not an upload"))
    try:
        return None if region is None else parse_region(region)
    except InputError as error:
        raise FieldError(("region", str(error))) from None


def check_paths(store: Store, campaign: Campaign, earlier: Campaign | None) -> None:
    """Refuse any path that is neither an upload nor what the same key held before."""
    uploads = Uploads(store.home).paths()
    kept = {(where[-1], path) for where, path in _paths(earlier)}
    for where, path in _paths(campaign):
        if (where[-1], path) in kept:
            continue
        field = ".".join(str(part) for part in where)
        # A recipe can send this machine's secrets, so it is never taken from an upload.
        if where[-1] == "recipe":
            raise FieldError((field, "must be a shipped recipe, or stay as it was"))
        if path not in uploads:
            raise FieldError((field, "must be an upload, or stay as it was"))


def refuse_input(home: Home, path: Path) -> None:
    """Refuse to write over a file that any campaign reads, or into such a folder."""
    campaigns, target = Campaigns(home), path.resolve()
    for slug in campaigns.names():
        for _, read in _paths(campaigns.readable(slug)):
            is_same = target.exists() and read.exists() and target.samefile(read)
            if is_same or target.is_relative_to(read.resolve()):
                raise InputError(f"{path} is the input of {slug}: write to another file")


def remove_unused_uploads(store: Store, *, of: Campaign | None = None) -> None:
    """Remove what no campaign names: the uploads `of` one at once, any others after a day."""
    uploads = Uploads(store.home)
    # While a campaign file is broken, nobody knows which uploads it needs.
    with suppress(InputError):
        campaigns = map(store.campaigns.load, store.campaigns.names())
        used = {path for campaign in campaigns for _, path in _paths(campaign)}
        for path in {path for _, path in _paths(of)} - used:
            uploads.remove(path)
        uploads.remove_old(keep=used)


_Where = tuple[str | int, ...]


def _paths(value: object, where: _Where = ()) -> Iterator[tuple[_Where, Path]]:
    """Every path in a campaign. Found by type, so that a key added later is covered too."""
    if isinstance(value, Path) or (where and names_a_file(where[-1], value)):
        yield where, Path(str(value))
    elif isinstance(value, BaseModel | dict):
        for key, item in dict(value).items():
            yield from _paths(item, (*where, key))
    elif isinstance(value, tuple | list):
        for index, item in enumerate(value):
            yield from _paths(item, (*where, index))
