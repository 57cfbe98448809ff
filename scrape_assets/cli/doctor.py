"""`scrape-assets doctor`."""

from scrape_assets.cli.output import say
from scrape_assets.core.errors import ScrapeAssetsError


def doctor() -> None:
    """Check the set-up, and say how to mend what is wrong. Exit status 1 if anything is broken."""
    from scrape_assets.service.doctor.examination import examine
    from scrape_assets.service.doctor.finding import Health

    broken = 0
    for finding in examine():
        say(f"{finding.health:8}{finding.subject}: {finding.detail}")
        if finding.remedy:
            say(f"{'':8}{finding.remedy}")
        broken += finding.health == Health.BROKEN
    if broken:
        raise ScrapeAssetsError(f"checks that failed: {broken}")
