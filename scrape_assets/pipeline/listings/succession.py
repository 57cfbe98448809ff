"""What a newer file inherits from the one whose place it takes, and what it must not lose."""

from scrape_assets.core.campaign.model import Campaign
from scrape_assets.core.campaign.sources import FileSource
from scrape_assets.core.errors import InputError
from scrape_assets.core.wording import Phrase
from scrape_assets.pipeline.listings.files.layouts import FILE_SOURCES
from scrape_assets.pipeline.listings.files.reader import preview_file
from scrape_assets.warehouse.database import Warehouse

# The file's own last rows or, if it is new, those of the files that have left the campaign.
_HAD_NAMES = """
    SELECT count(name) * 2 > count(*) FROM raw_listings
    WHERE campaign = $1 AND listed AND source IN $2::VARCHAR[]
        AND coalesce(input NOT IN $4::VARCHAR[], $5)
    GROUP BY input IS NOT DISTINCT FROM $3 ORDER BY input IS NOT DISTINCT FROM $3 DESC LIMIT 1
"""


def successor(source: FileSource, older: FileSource, region: str | None) -> FileSource:
    """`source` with as much of the older file's mapping, sheet and encoding as fits it."""
    taken = set(source.columns.values()) - {""}
    columns = {field: header for field, header in older.columns.items() if header not in taken}
    sheet, encoding = older.sheet, source.encoding
    while True:
        inherited = {"columns": columns | source.columns, "sheet": source.sheet or sheet}
        heir = source.model_copy(update=inherited | {"encoding": encoding})
        try:
            preview = preview_file(heir, region=region)
        except InputError as error:
            field = (error.key or "").removeprefix("columns.")
            if field in columns:
                del columns[field]
            elif error.key == "sheet" and sheet:
                sheet = None
            elif error.key == "encoding" and older.encoding and not encoding:
                encoding = older.encoding
            else:
                return source
        else:
            # A file that is Unicode needs no code page, and would be garbled by one.
            encoding = older.encoding if preview.is_in_code_page else None
            return heir.model_copy(update={"encoding": source.encoding or encoding})


def refuse_lost_names(warehouse: Warehouse, campaign: Campaign, source: FileSource) -> None:
    """Called for a file without a name column, whose rows would come back as nameless copies."""
    if "name" in source.columns:
        return
    others = [each for each in campaign.sources if each != source]
    # Listings of format 1 do not say which file gave them.
    is_only_file = not any(isinstance(each, FileSource) for each in others)
    labels = [each.label for each in others]
    params = [campaign.name, list(FILE_SOURCES), source.label, labels, is_only_file]
    if warehouse.query(_HAD_NAMES, params).to_series().any():
        raise InputError(
            f"{source.file}: no column is read as the name, although the listings of"
            f" {campaign.name} had names. Choose one {Phrase.NAME_COLUMN}, or go on without"
            f" names {Phrase.NO_NAME_COLUMN}"
        )
