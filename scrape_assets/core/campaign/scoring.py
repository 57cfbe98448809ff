"""How a campaign scores its leads."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from scrape_assets.core.campaign.section import Section

Weight = Annotated[float, Field(ge=0, le=1e6, allow_inf_nan=False)]
Threshold = Annotated[int, Field(ge=1, le=100)]


class Weights(Section):
    """Each part's share of the score. They need not add up to 100."""

    email: Weight = 45
    phone: Weight = 20
    website: Weight = 15
    address: Weight = 10
    reviews: Weight = 5
    social: Weight = 5

    @model_validator(mode="after")
    def _something_counts(self) -> Self:
        if not any(self.model_dump().values()):
            raise ValueError("at least one weight must be above 0")
        return self


class Tiers(Section):
    """The lowest score of each tier. Anything lower is D."""

    a: Threshold = Field(default=75, alias="A")
    b: Threshold = Field(default=50, alias="B")
    c: Threshold = Field(default=25, alias="C")

    @model_validator(mode="after")
    def _descending(self) -> Self:
        if not self.a > self.b > self.c:
            raise ValueError("A must be above B, and B above C")
        return self


class ScoringOptions(Section):
    weights: Weights = Weights()
    tiers: Tiers = Tiers()
