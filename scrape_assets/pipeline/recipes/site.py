"""The site that a recipe runs against, and the rewriting of its URLs to another base URL."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, urlsplit

from scrape_assets.core.errors import InputError
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.recipes.model import Recipe


def _split(url: str) -> SplitResult:
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def _host(url: str) -> str:
    return _split(url).netloc.lower().removeprefix("www.").removesuffix(":443").removesuffix(":80")


def _rest(url: str) -> str:
    parts = _split(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


@dataclass(frozen=True, slots=True)
class RecipeSite:
    base: str
    original: str | None = None
    """The recipe's own base URL, where another takes its place."""
    other_hosts: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, recipe: Recipe, base_url: str | None) -> Self:
        base = base_url or recipe.base_url
        if base is None:
            raise InputError(f"this recipe names no site: {Phrase.BASE_URL}")
        return cls(base, recipe.base_url if recipe.base_url != base else None)

    @property
    def host(self) -> str:
        return _host(self.base)

    @property
    def origin(self) -> str:
        parts = _split(self.base)
        return f"{parts.scheme}://{parts.netloc}"

    def url(self, written: str) -> str:
        """A URL as a recipe writes it: whole, or a path under the base."""
        return self._prefix + written if written.startswith("/") else self.moved(written)

    def moved(self, url: str) -> str:
        """Rewrite a link to the recipe's own site so that it points at `base_url` instead."""
        url = url.partition("#")[0]
        is_here = url.startswith(f"{self._prefix}/")
        if self.original is None or is_here or _host(url) != _host(self.original):
            return url
        old_path, rest = _split(self.original).path, _rest(url)
        if rest.startswith(f"{old_path}/"):
            return self._prefix + rest.removeprefix(old_path)
        return self.origin + rest

    def also_at(self, url: str) -> None:
        """Note where the site has redirected to."""
        self.other_hosts.add(_host(url))

    def holds(self, url: str) -> bool:
        return _host(url) in (self.host, *self.other_hosts)

    def is_home(self, url: str) -> bool:
        return self.holds(url) and _rest(url) == "/"

    def path_of(self, url: str) -> str:
        """What filters and ids see: the path and query, or all of another site's URL."""
        if not self.holds(url):
            return url
        if self.original and url.startswith(f"{self._prefix}/"):
            return _split(self.original).path + url.removeprefix(self._prefix)
        return _rest(url)

    @property
    def _prefix(self) -> str:
        return self.base.partition("?")[0].rstrip("/")
