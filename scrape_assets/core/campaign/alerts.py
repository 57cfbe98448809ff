"""What a campaign's runs raise an alert for."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from scrape_assets.core.campaign.section import Section

_Share = Annotated[float, Field(ge=0, le=1)]


class AlertKind(StrEnum):
    RUN_FAILED = "run_failed"
    CHECK_FAILED = "check_failed"
    BLOCK_RATE = "block_rate"
    SUCCESS_RATE = "success_rate"
    YIELD_COLLAPSE = "yield_collapse"


class AlertOptions(Section):
    max_block_rate: _Share = 0.05
    min_success_rate: _Share = 0.7
    max_yield_drop: _Share = 0.5
    """The part of its usual yield that a run may lose."""
    ignore: tuple[AlertKind, ...] = ()
