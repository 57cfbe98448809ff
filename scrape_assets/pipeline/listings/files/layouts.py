"""Column layouts of known tools' exports, where their headers are not the usual ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from scrape_assets.core.normalise.given import PLAIN_FILE
from scrape_assets.pipeline.listings.files.vocabulary import header_key

_GOOGLE = "Google Maps content; Google's terms apply"
_GOOGLE_IDS = "place_id data_id google_id fid cid"


@dataclass(frozen=True, kw_only=True)
class Layout:
    source: str
    signatures: Sequence[str] = ()
    """Sets of headers, any one of which marks the layout."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Field -> its headers, best first. Other fields are found by their ordinary names."""
    licence: str | None = None
    left_out: str = ""
    """Columns that are not carried to the export: bulky, about reviewers, or recomputed."""
    json_column: str = ""
    """A column that holds a JSON object in a text file."""
    also_carried: str = ""
    """Columns that go to the export although a field is read from them."""
    booking: str = "booking_url booking_link"
    """Columns that hold a link for bookings or orders, best first."""


PLAIN = Layout(source=PLAIN_FILE)
OWN_EXPORT = Layout(
    source="scrape-assets",
    signatures=("lead_id listing_ids", "lead_id organisation_id", "lead_id site_status"),
    fields={"source_id": "lead_id", "query": "queries", "licence": "licences", "status": ""},
    left_out="""lead_id listing_ids organisation_id campaign site trade first_seen last_seen
        site_status no_email_reason email_status email_source_url score phone_is_shared sources
        field_sources duplicate_of email_confidence email_kind email_is_freemail no_solicitation
        phone_source_url social_links contact_form_url score_parts completeness tier site_match
        site_match_reason closed_reason listed from_old_search corrected contact_source_url
        description language legal_name vat_id platform technologies booking_url mail_provider
        is_chain lookup_source""",
    json_column="extra",
)
GOSOM = Layout(
    source="gosom",
    signatures=("input_id title", "title data_id review_rating"),
    fields={
        "name": "title",
        "address": "complete_address/street address",
        "website": "website web_site",
        "source_id": "place_id data_id cid",
    },
    licence=_GOOGLE,
    left_out="""input_id popular_times reviews_per_rating images about user_reviews owner
        user_reviews_extended reservations order_online menu thumbnail""",
    json_column="complete_address",
    booking="reservations order_online",
)
_OMKARCLOUD = Layout(
    source="omkarcloud",
    signatures=(
        "main_category place_id",
        "main_category kgmid",
        "main_category link reviews",
        "title number_of_reviews img_link",
    ),
    fields={
        "name": "name title",
        "website": "website",
        "source_id": f"kgmid {_GOOGLE_IDS}",
    },
    licence=_GOOGLE,
    left_out="""featured_reviews detailed_reviews popular_times most_popular_times images about
        featured_images competitors owner_posts reviews_per_rating review_keywords
        customer_updates featured_question on_site_places""",
    json_column="detailed_address",
    booking="reservations order_online_links",
)
_OUTSCRAPER = Layout(
    source="outscraper",
    signatures=("name google_id subtypes", "name google_id photos_count", "name name_for_emails"),
    fields={
        "name": "name",
        "address": "street full_address address",
        "website": "site website",
        "category": "type category",
        "source_id": _GOOGLE_IDS,
    },
    licence=_GOOGLE,
    left_out="popular_times reviews_data reviews_per_score about posts working_hours_old_format",
    booking="booking_appointment_link reserving_table_link order_links",
)
_APIFY = Layout(
    source="apify",
    signatures=("title categoryName", "title totalScore", "title placeId searchString"),
    fields={
        "name": "title",
        "website": "website",
        "review_count": "reviewsCount",
        "source_id": _GOOGLE_IDS,
    },
    licence=_GOOGLE,
    left_out="""popularTimesHistogram reviews reviewsDistribution reviewsTags peopleAlsoSearch
        images imageUrls imageCategories additionalInfo questionsAndAnswers placesTags""",
    booking="reserveTableUrl",
)
FOURSQUARE = Layout(
    source="foursquare",
    signatures=("fsq_place_id fsq_category_labels", "fsq_place_id date_refreshed"),
    fields={"category": "fsq_category_labels", "source_id": "fsq_place_id"},
    licence="Apache-2.0",
    left_out="geom bbox",
)
ALL_THE_PLACES = Layout(
    source="alltheplaces",
    signatures=("@spider",),
    fields={
        "name": "name brand operator",
        "address": "addr:street_address addr:street addr:full",
        "category": "amenity shop tourism office craft healthcare leisure",
        "closed": "end_date",
        "source_id": "ref",
    },
    licence="CC0-1.0",
    also_carried="brand",
)
_GOOGLE_PLACES = Layout(
    source="google-places",
    signatures=(
        *("displayName/text id", "displayName/text formattedAddress"),
        *("place_id geometry/location/lat",),
    ),
    fields={
        # In the new API, `name` is "places/" and the id.
        "name": "displayName/text name",
        "address": "formattedAddress vicinity",
        "website": "websiteUri website",
        "category": "primaryType types",
        "source_id": "place_id id",
    },
    licence=_GOOGLE,
    # Photos name whoever took them.
    left_out="photos addressComponents viewport",
)
_YELP = Layout(
    source="yelp",
    signatures=("business_id is_open stars", "alias is_closed review_count"),
    # `url` is the business's page on Yelp.
    fields={"website": "website attributes/business_url", "source_id": "business_id id"},
    licence="Yelp content; Yelp's terms apply",
)
LAYOUTS = (
    *(OWN_EXPORT, GOSOM, _OMKARCLOUD, _OUTSCRAPER, _APIFY, FOURSQUARE, ALL_THE_PLACES),
    *(_GOOGLE_PLACES, _YELP),
)
FILE_SOURCES = tuple(layout.source for layout in (PLAIN, *LAYOUTS))


def source_family() -> pl.Expr:
    """A listing's `source`, but one for all files, since any of them may take another's place."""
    is_file = pl.col("source").is_in(FILE_SOURCES)
    return pl.when(is_file).then(pl.lit(PLAIN_FILE)).otherwise("source")


def layout_of(headers: Sequence[str]) -> Layout:
    keys = {header_key(header) for header in headers}
    # A column called "spider" is not the "@spider" of All the Places.
    if "@spider" not in headers:
        keys.discard("spider")
    for layout in LAYOUTS:
        if any(
            keys.issuperset(map(header_key, signature.split())) for signature in layout.signatures
        ):
            return layout
    return PLAIN
