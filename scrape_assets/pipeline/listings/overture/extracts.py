"""Searches Overture by cutting an area out of a release, once, and keeping that extract."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.core.files import replacing
from scrape_assets.core.geography import Box, uncovered
from scrape_assets.core.listing import Listing
from scrape_assets.core.taxonomy import Trade
from scrape_assets.net.service import ServiceClient, host_of
from scrape_assets.pipeline.listings.cache import Cache, digest
from scrape_assets.pipeline.listings.overture.parquet import SCHEMA, read_tables
from scrape_assets.pipeline.listings.overture.places import find_places, is_overture
from scrape_assets.pipeline.listings.overture.releases import Release, first_contact, newest_release

_FORMAT_VERSION = 1
_METADATA_KEY = b"scrape_assets"


@dataclass(frozen=True, slots=True)
class _Extract:
    path: Path
    release: str
    boxes: list[Box]


@dataclass(frozen=True, kw_only=True)
class Overture:
    """An extract holds every trade, so a later search of the area downloads nothing."""

    url: str
    trades: Sequence[Trade]
    client: ServiceClient
    cache: Cache
    add_message: Callable[[str], None]

    def find(self, boxes: Sequence[Box]) -> Iterable[tuple[Trade, Listing]]:
        if extract := self._stored(boxes):
            try:
                return list(find_places(extract.path, self.trades, boxes))
            except InputError:
                extract.path.unlink(missing_ok=True)
                self._extracts.remove(extract)
        return find_places(self._download(boxes).path, self.trades, boxes)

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
                replacing(path, concurrent=True) as draft,
                pq.ParquetWriter(draft, schema) as writer,
            ):
                for table in _tables(release, boxes):
                    writer.write_table(table)
        except (OSError, pa.ArrowException) as error:
            raise self._unreadable(error) from None
        self._extracts.append(_Extract(path, release.name, list(boxes)))
        return self._extracts[-1]

    def _unreadable(self, error: Exception) -> AbortError:
        return AbortError(f"cannot read Overture's places by way of {host_of(self.url)}: {error}")


def _tables(release: Release, boxes: Sequence[Box]) -> Iterator[pa.Table]:
    for each in release.files():
        if each.extent and not any(box.touches(each.extent) for box in boxes):
            continue
        with closing(each.open()) as source:
            # Buffering fetches neighbouring columns in one request.
            file = pq.ParquetFile(source, pre_buffer=True)
            if not is_overture(file.schema_arrow.names):
                raise AbortError(
                    f"Overture release {release.name} has a schema that this version cannot read"
                )
            yield from filter(len, read_tables(file, boxes))
