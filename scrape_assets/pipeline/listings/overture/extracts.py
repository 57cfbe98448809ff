"""Reads Overture over the network. An area is cut out of a release once, and kept."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.files import FileInUseError, replacing
from scrape_assets.core.geography import Box, uncovered
from scrape_assets.net.service import ServiceClient, host_of
from scrape_assets.pipeline.listings.cache import Cache, digest
from scrape_assets.pipeline.listings.overture.local import LocalOverture
from scrape_assets.pipeline.listings.overture.parquet import SCHEMA, read_tables
from scrape_assets.pipeline.listings.overture.places import is_overture
from scrape_assets.pipeline.listings.overture.releases import Release, first_contact, newest_release
from scrape_assets.pipeline.listings.overture.themes import PLACES, MissingThemeError, Reader, Theme

_FORMAT_VERSION = 1
_METADATA_KEY = b"scrape_assets"


@dataclass(frozen=True, slots=True)
class _Extract:
    path: Path
    release: str
    boxes: list[Box]


@dataclass(frozen=True, kw_only=True)
class RemoteOverture:
    """An extract holds every trade, so a later search of the area downloads nothing."""

    url: str
    client: ServiceClient
    cache: Cache
    add_message: Callable[[str], None]

    def places(self, boxes: Sequence[Box]) -> Iterator[pa.Table]:
        """Some come twice, if an extract proves to be damaged part of the way through."""
        if extract := self._stored(boxes):
            try:
                yield from LocalOverture(extract.path).places(boxes)
            except InputError:
                with suppress(FileNotFoundError, PermissionError):
                    extract.path.unlink()
                self._extracts.remove(extract)
            else:
                return
        yield from LocalOverture(self._download(boxes).path).places(boxes)

    def scan(self, theme: Theme, boxes: Sequence[Box], question: str, read: Reader) -> list[Any]:
        """What `read` finds in the theme's files. The answer to `question` is kept."""
        request = [self.url, question, boxes]
        release, kept = self._release, self.cache.get(request)
        if kept and (isinstance(release, AbortError) or kept["release"] == release.name):
            return list(kept["found"])
        if isinstance(release, AbortError):
            raise release
        self.add_message(f"Looking for {question} in Overture release {release.name}")
        try:
            found = [each for file in _files(release, theme, boxes) for each in read(file)]
        except (OSError, pa.ArrowException) as error:
            raise self._unreadable(error, theme) from None
        self.cache.put(request, {"release": release.name, "found": found})
        return found

    def _stored(self, boxes: Sequence[Box]) -> _Extract | None:
        covering = [each for each in self._extracts if not uncovered(list(boxes), each.boxes)]
        if not covering:
            return None
        if isinstance(self._release, Release):
            return next((each for each in covering if each.release == self._release.name), None)
        extract = max(covering, key=lambda each: each.release)
        cause = f" ({self._release})" if self.client.can_reach(first_contact(self.url)) else ""
        self.add_message(f"Using the cached extract of Overture release {extract.release}{cause}")
        return extract

    @cached_property
    def _release(self) -> Release | AbortError:
        try:
            return newest_release(self.url, self.client)
        except AbortError as error:
            return error
        except (OSError, pa.ArrowException) as error:
            return self._unreadable(error)

    @cached_property
    def _extracts(self) -> list[_Extract]:
        extracts = []
        for path in filter(self.cache.is_fresh, self.cache.folder.glob(f"{digest(self.url)}-*")):
            with suppress(OSError, pa.ArrowException, KeyError, TypeError, ValueError):
                about = json.loads(pq.read_schema(path).metadata[_METADATA_KEY])
                if about["version"] == _FORMAT_VERSION:
                    boxes = [Box(*edges) for edges in about["boxes"]]
                    extracts.append(_Extract(path, about["release"], boxes))
        return extracts

    def _download(self, boxes: Sequence[Box]) -> _Extract:
        release = self._release
        if isinstance(release, AbortError):
            raise release
        self.add_message(f"Reading the area from Overture release {release.name}")
        path = self.cache.folder / f"{digest(self.url)}-{digest(boxes)}.parquet"
        about = {"version": _FORMAT_VERSION, "release": release.name, "boxes": boxes}
        schema = SCHEMA.with_metadata({_METADATA_KEY: json.dumps(about)})
        try:
            with (
                # Another run is reading its own extract of the same area, which serves as well.
                suppress(FileInUseError),
                replacing(path, concurrent=True) as draft,
                pq.ParquetWriter(draft, schema) as writer,
            ):
                for table in _tables(release, boxes):
                    writer.write_table(table)
        except (OSError, pa.ArrowException) as error:
            raise self._unreadable(error) from None
        self._extracts.append(_Extract(path, release.name, list(boxes)))
        return self._extracts[-1]

    def _unreadable(self, error: Exception, theme: Theme = PLACES) -> AbortError:
        return AbortError(
            f"cannot read Overture's {theme.name} by way of {host_of(self.url)}: {error}"
        )


def _files(release: Release, theme: Theme, boxes: Sequence[Box]) -> Iterator[pq.ParquetFile]:
    if not (files := release.files(theme)):
        raise MissingThemeError(theme)
    for each in files:
        if not each.extent or any(box.touches(each.extent) for box in boxes):
            with closing(each.open()) as source:
                # Buffering fetches neighbouring columns in one request.
                yield pq.ParquetFile(source, pre_buffer=True)


def _tables(release: Release, boxes: Sequence[Box]) -> Iterator[pa.Table]:
    for file in _files(release, PLACES, boxes):
        if not is_overture(file.schema_arrow.names):
            raise AbortError(
                f"Overture release {release.name} has a schema that this version cannot read"
            )
        yield from filter(len, read_tables(file, boxes))
