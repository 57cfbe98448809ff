"""A recipe as a campaign's source."""

from pathlib import PurePath
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from scrape_assets.core.campaign.section import Section


def is_recipe_file(recipe: str) -> bool:
    """Whether `recipe` is a path, as opposed to the name of a shipped recipe."""
    return recipe.lower().endswith((".yaml", ".yml")) or PurePath(recipe).name != recipe


def _base_url(text: str) -> str:
    text = text.strip()
    url = text if "://" in text else f"https://{text}"
    parts = urlsplit(url)
    if parts.username is not None:
        raise ValueError("must not hold a user or a password: give those as the recipe's headers")
    is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if not is_web or not url.isprintable() or " " in url:
        raise ValueError(f"{text!r} is not a web address such as https://example.com")
    return parts._replace(fragment="").geturl().rstrip("/")


BaseUrl = Annotated[str, Field(max_length=2000), AfterValidator(_base_url)]


class RecipeSource(Section):
    recipe: str = Field(min_length=1, max_length=4096, pattern=r"^[^\x00]+$")
    """A shipped recipe's name, or the path of a recipe file."""
    base_url: BaseUrl | None = None
    """The site to harvest, in place of the recipe's own."""
    limit: int | None = Field(default=None, ge=1, le=10**9)
    """Stop at this many items."""
    max_failures: int = Field(default=10, ge=2, le=10**6)
    """Abort when this many items in a row fail."""

    @property
    def name(self) -> str:
        return PurePath(self.recipe).stem

    @property
    def title(self) -> str:
        return f"{self.name} at {self.base_url}" if self.base_url else self.name
