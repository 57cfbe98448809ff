"""A site's platform and the tools that a page loads, by the table in `signatures.toml`."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from importlib.resources import files

from scrape_assets.pages.word_search import Searchable

TABLE = tomllib.loads(files(__package__).joinpath("signatures.toml").read_text("utf-8"))


def by_signature(products: Mapping[str, list[str]]) -> dict[str, str]:
    return {piece: name for name, pieces in products.items() for piece in pieces}


_PLATFORMS = by_signature(TABLE["platforms"])
_TECHNOLOGIES = {
    piece: name
    for products in TABLE["technologies"].values()
    for piece, name in by_signature(products).items()
}
_PLATFORM_PIECES, _TECHNOLOGY_PIECES = tuple(_PLATFORMS), tuple(_TECHNOLOGIES)


def platform_of(source: Searchable) -> str | None:
    """The one with the most signs, since text pasted from an earlier site keeps a few of that."""
    signs = Counter(_PLATFORMS[piece] for piece in source.found(_PLATFORM_PIECES))
    return max(filter(signs.get, TABLE["platforms"]), key=signs.__getitem__, default=None)


def technologies_of(source: Searchable) -> set[str]:
    return {_TECHNOLOGIES[piece] for piece in source.found(_TECHNOLOGY_PIECES)}
