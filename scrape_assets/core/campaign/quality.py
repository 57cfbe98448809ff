"""When a campaign's quality checks warn."""

from pydantic import Field

from scrape_assets.core.campaign.section import Section


class QualityOptions(Section):
    min_score: float = Field(default=0.3, ge=0, le=1)
    min_valid: float = Field(default=0.95, ge=0, le=1)
    """The share of a partition's rows that must escape quarantine."""
