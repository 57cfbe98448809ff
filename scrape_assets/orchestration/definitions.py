"""The code location: the jobs, and a schedule for each campaign that has one when it is loaded."""

import dagster as dg

from scrape_assets.orchestration.jobs import build_definitions
from scrape_assets.orchestration.schedules import campaign_schedules

__all__ = ["build_definitions", "defs"]


def current_definitions() -> dg.Definitions:
    return dg.Definitions.merge(build_definitions(), dg.Definitions(schedules=campaign_schedules()))


defs = current_definitions()
