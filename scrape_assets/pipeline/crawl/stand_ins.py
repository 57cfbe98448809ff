"""Tells when a page only stands in for a while, so that the last real copy outlives it."""

from scrape_assets.core.status import SiteStatus
from scrape_assets.net.replies import FetchError
from scrape_assets.pages import content
from scrape_assets.pages.closing import closing_sentences
from scrape_assets.pages.document import Document
from scrape_assets.pipeline.crawl.store import PageCopy

MAINTENANCE = FetchError(SiteStatus.HTTP_ERROR, "maintenance", "a maintenance page", temporary=True)


def is_stand_in(body: bytes, earlier: PageCopy | None) -> bool:
    """Whether `body` is a notice in place of the real page that `earlier` holds."""
    if earlier is None:
        return False
    was = earlier.unpack()
    if content.is_maintenance(body):
        is_notice = not content.is_maintenance(was)
    else:
        # In whatever words: a full page has shrunk to a few lines that lead nowhere.
        is_notice = content.is_dead_end(body) and not content.is_thin(was)
    return is_notice and not closing_sentences(Document(body, earlier.url))
