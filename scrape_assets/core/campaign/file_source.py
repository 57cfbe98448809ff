"""A listings file as a campaign's source."""

import io
from pathlib import Path

from pydantic import ConfigDict, field_validator

from scrape_assets.core.campaign.section import Section

FIELDS = (
    "name",
    "address",
    "house_number",
    "address2",
    "city",
    "state",
    "postcode",
    "country",
    "phone",
    "website",
    "email",
    "category",
    "rating",
    "review_count",
    "latitude",
    "longitude",
    "coordinates",
    "closed",
    "status",
    "source_id",
    "query",
    "licence",
)
"""What a file's column can be read as."""


class FileSource(Section):
    # YAML reads a header or a sheet called 2024 as a number.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    file: Path
    columns: dict[str, str] = {}
    """Overrides of the detected mapping: field -> header in the file, or "" for none."""
    sheet: str | None = None
    """The worksheet to read, where a workbook has several lists."""
    encoding: str | None = None
    """The text encoding, where the detected one is wrong."""

    @field_validator("file")
    @classmethod
    def _is_text(cls, file: Path) -> Path:
        try:
            str(file).encode()
        except UnicodeEncodeError:
            raise ValueError("its path is not text in this locale's encoding: rename it") from None
        return file

    @field_validator("columns")
    @classmethod
    def _are_fields(cls, columns: dict[str, str]) -> dict[str, str]:
        for name in columns:
            if name not in FIELDS:
                raise ValueError(f"{name!r} is not a field; choose from {', '.join(FIELDS)}")
        return columns

    @field_validator("encoding")
    @classmethod
    def _is_encoding(cls, encoding: str | None) -> str | None:
        try:
            io.TextIOWrapper(io.BytesIO(), "utf-8" if encoding is None else encoding)
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding such as utf-8 or cp1250") from None
        return encoding
