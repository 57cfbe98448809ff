"""The base of what the service reports, which the API publishes as it is."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """A field's docstring is its description in the OpenAPI spec, so fields are only added."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)
