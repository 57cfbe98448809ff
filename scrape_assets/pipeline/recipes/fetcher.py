"""The crawler's polite fetcher, as a recipe uses it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from dotenv import dotenv_values

from scrape_assets.core.errors import InputError
from scrape_assets.core.status import SiteStatus
from scrape_assets.net.client import Client
from scrape_assets.net.replies import FetchError
from scrape_assets.net.session import Fetched, HttpSession, Validators
from scrape_assets.pages.markup import decode_page
from scrape_assets.pipeline.recipes.model import SECRET, Recipe
from scrape_assets.pipeline.recipes.page import ParsedPage
from scrape_assets.pipeline.recipes.site import RecipeSite
from scrape_assets.suppression.blocklist import Blocklist

MAX_ITEM_BYTES = 20_000_000
MAX_LIST_BYTES = 50 * 2**20
"""The sitemap protocol's own limit."""
# Every item behind a list depends on it, so it gets more tries than a page does.
_LIST_ATTEMPTS = 5


def headers_of(recipe: Recipe) -> dict[str, str]:
    """The recipe's headers, with its secrets filled in from the environment or `.env`."""
    names = {name for value in recipe.headers.values() for name in SECRET.findall(value)}
    variables = {**dotenv_values(".env", encoding="utf-8-sig"), **os.environ} if names else {}
    secrets = {name: (variables.get(name) or "").strip() for name in sorted(names)}
    for name, secret in secrets.items():
        if not secret:
            raise InputError(f"the recipe's headers need {name}, which is not set")
        if not secret.isprintable():
            raise InputError(f"{name} holds a line break or another control character")
    return {
        header: SECRET.sub(lambda found: secrets[found[1]], value)
        for header, value in recipe.headers.items()
    }


def open_session(client: Client, site: RecipeSite, forgotten: Blocklist) -> HttpSession:
    def veto(url: str) -> FetchError | None:
        if forgotten and forgotten.found_in(url):
            return FetchError(SiteStatus.NOT_CRAWLED, "forgotten", "it names a forgotten contact")
        return None

    return HttpSession(client, site.host, veto=veto)


def page_of(fetched: Fetched) -> ParsedPage:
    return ParsedPage(decode_page(fetched.body, fetched.headers.get("content-type")), fetched.url)


@dataclass(frozen=True)
class Fetcher:
    session: HttpSession
    site: RecipeSite
    headers: Mapping[str, str]

    async def list_page(self, url: str) -> Fetched:
        return await self.session.get(
            url, headers=self._headers(url), max_bytes=MAX_LIST_BYTES, attempts=_LIST_ATTEMPTS
        )

    async def item_page(self, url: str, validators: Validators | None) -> Fetched:
        """One attempt: while an item waits to be tried again, the host's turns go to others."""
        return await self.session.get(
            url,
            headers=self._headers(url),
            validators=validators,
            max_bytes=MAX_ITEM_BYTES,
            attempts=1,
        )

    def _headers(self, url: str) -> Mapping[str, str]:
        # A page can link to anywhere, and the headers may hold a key.
        is_own = f"{url}/".lower().startswith(f"{self.site.origin}/".lower())
        return self.headers if is_own else {}
