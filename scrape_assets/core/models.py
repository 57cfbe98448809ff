"""The base classes of campaign sections and of the records that the API publishes."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A field's docstring is its description in the OpenAPI spec. A released field stays."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class Section(BaseModel):
    """Unknown keys are refused, so a misspelt option cannot pass for a default."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )
