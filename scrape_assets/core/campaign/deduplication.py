"""What a campaign's leads are compared with."""

from pathlib import Path

from scrape_assets.core.campaign.section import Section


class DeduplicationOptions(Section):
    across_campaigns: bool = False
    """Whether to mark the leads that another campaign found first."""
    crm_file: Path | None = None
    """A listings file of the businesses that the user already has."""
