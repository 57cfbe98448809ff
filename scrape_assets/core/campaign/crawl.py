"""How a campaign crawls and reads its sites."""

from pydantic import Field

from scrape_assets.core.campaign.section import Section


class CrawlOptions(Section):
    max_pages: int = Field(default=5, ge=1, le=50)
    """Pages asked for on one site, its home page included."""
    max_listed_pages: int = Field(default=100, ge=0, le=10_000)
    """Further pages asked for on one site because listings link to them."""
    fresh_days: float = Field(default=30, ge=0, allow_inf_nan=False)
    """How long a stored page is used without asking for it again."""
    render: bool = True
    """Whether empty shells are rendered, where Playwright and Chromium are installed."""
    decode_emails: bool = True
