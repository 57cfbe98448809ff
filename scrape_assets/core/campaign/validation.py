"""How a campaign checks addresses."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from scrape_assets.core.campaign.section import Section

_DOMAIN = re.compile(r"([a-z0-9_-]+\.)+[a-z0-9-]+")


def _as_domain(text: str) -> str:
    try:
        domain = text.strip().lower().lstrip("*@.").rstrip(".").encode("idna").decode()
    except UnicodeError:
        domain = ""
    if not _DOMAIN.fullmatch(domain):
        raise ValueError(f"{text!r} is not a domain such as example.com")
    return domain


Domains = tuple[Annotated[str, AfterValidator(_as_domain)], ...]


class ValidationOptions(Section):
    mailbox_check: bool = False
    fresh_days: float = Field(default=30, ge=0, le=36_500)
    disposable_domains: Domains = ()
    trusted_domains: Domains = ()
    """Never called disposable or blocklisted, whatever the lists say."""
