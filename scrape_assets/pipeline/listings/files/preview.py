"""A quick look at how a file would be read."""

from dataclasses import dataclass

from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.normalise.given import GIVEN_SCHEMA
from scrape_assets.core.normalise.listings import normalise
from scrape_assets.pipeline.listings.files.reader import open_listings

_SAMPLE_COLUMNS = (
    *("name", "address", "city", "state", "postcode", "country", "phone", "website", "email"),
    *("category", "rating", "review_count", "latitude", "longitude", "closed", "warnings"),
)


@dataclass(frozen=True, kw_only=True)
class FilePreview:
    format: str
    layout: str | None
    """The tool or project whose export the file is, if it is a known one."""
    mapping: dict[str, str]
    """Field -> the header that it is read from first. Empty where the format fixes the fields."""
    unmapped: list[str]
    """Headers that are carried to the export as they are."""
    headers: list[str]
    """Every header that an override could name."""
    rows: list[dict[str, object]]
    """The first listings, normalised."""


def preview_file(source: FileSource, *, rows: int = 5, region: str | None = None) -> FilePreview:
    """Read only the start of the file. Raises `InputError` if it cannot be imported."""
    with open_listings(source, region=region) as file:
        given, _ = next(file.batches(at_most=max(rows, 1)), (GIVEN_SCHEMA.to_frame(), []))
    listings, _ = normalise(given.head(rows + 100), region=region)
    columns = file.columns
    mapped = [header for headers in columns.fields.values() for header in headers]
    return FilePreview(
        format=file.format,
        layout=file.layout,
        mapping={name: headers[0] for name, headers in columns.fields.items()},
        unmapped=[header for header in columns.carried if header not in mapped],
        headers=list(dict.fromkeys(mapped + columns.carried + columns.left_out)),
        rows=listings.head(rows).select(_SAMPLE_COLUMNS).to_dicts(),
    )
