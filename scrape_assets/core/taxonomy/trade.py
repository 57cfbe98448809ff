"""The trades declared in `trades.toml`."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files


@dataclass(frozen=True, kw_only=True)
class Trade:
    key: str
    within: str | None
    synonyms: tuple[str, ...]
    overture: frozenset[str]
    """With those of the trades within it, as are the OpenStreetMap tags."""
    osm: tuple[tuple[str, str], ...]
    google: str | None

    @property
    def label(self) -> str:
        return self.key.replace("_", " ")

    def has_overture_category(self, categories: Iterable[str]) -> bool:
        return any(
            category in self.overture or category.endswith(self._overture_endings)
            for category in categories
        )

    def has_osm_tag(self, tags: Mapping[str, str]) -> bool:
        return any(
            value in map(str.strip, tags[key].split(";")) for key, value in self.osm if key in tags
        )

    @cached_property
    def _overture_endings(self) -> tuple[str, ...]:
        return tuple(name[1:] for name in self.overture if name.startswith("*"))


@cache
def trades() -> tuple[Trade, ...]:
    declared = tomllib.loads((files(__package__) / "trades.toml").read_text(encoding="utf-8"))

    def with_narrower(key: str, field: str) -> list[str]:
        narrower = [entry for entry in declared.values() if entry.get("within") == key]
        return [value for entry in (declared[key], *narrower) for value in entry[field]]

    return tuple(
        Trade(
            key=key,
            within=entry.get("within"),
            synonyms=tuple(entry["synonyms"]),
            overture=frozenset(with_narrower(key, "overture")),
            osm=tuple(tag.partition("=")[::2] for tag in with_narrower(key, "osm")),
            google=entry.get("google"),
        )
        for key, entry in declared.items()
    )
