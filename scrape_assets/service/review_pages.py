"""The doubtful pairs, with both of their leads, a page at a time."""

from scrape_assets.service.lead_records import Paging, Review, ReviewPage
from scrape_assets.service.leads import LeadReader
from scrape_assets.service.reviews import pending_reviews
from scrape_assets.service.store import Store
from scrape_assets.warehouse.published import browse_published


def review_page(store: Store, slug: str, paging: Paging) -> ReviewPage:
    store.campaigns.require(slug)
    pending = pending_reviews(store.warehouse, slug)
    pairs = pending.slice(paging.offset, paging.limit)["lead_id", "other_lead_id", "reason"]
    with browse_published(store.home) as session:
        reader = LeadReader(store, session, slug)
        leads = reader.by_id([*pairs["lead_id"], *pairs["other_lead_id"]])
    items = [
        Review(lead=leads[first], other_lead=leads[second], reason=reason)
        for first, second, reason in pairs.iter_rows()
        # A run that is going may have found leads that it has yet to publish.
        if first in leads and second in leads
    ]
    return ReviewPage(items=items, total=pending.height)
