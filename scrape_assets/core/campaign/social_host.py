"""A host that a campaign adds to the built-in social networks and directories."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator

from scrape_assets.core.normalise.websites import normalise_url


def _host(text: str) -> str:
    url = urlsplit(normalise_url(text) or "")
    if not url.hostname or url.path != "/":
        raise ValueError(f"{text!r} is not a host name such as directory.example")
    return url.hostname.removeprefix("www.")


SocialHost = Annotated[str, AfterValidator(_host)]
