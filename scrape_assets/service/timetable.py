"""When a schedule would fire, and the time zones that it can have."""

from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

from scrape_assets.core.campaign.options import Schedule

_RUNS_PREVIEWED = 3
# The rest of the database is old aliases, and offsets whose signs mislead.
_AREAS = (
    *("Africa", "America", "Antarctica", "Arctic", "Asia"),
    *("Atlantic", "Australia", "Europe", "Indian", "Pacific"),
)


def next_runs(schedule: Schedule) -> list[datetime]:
    moment = datetime.now(UTC)
    return [moment := schedule.next_after(moment) for _ in range(_RUNS_PREVIEWED)]


@cache
def time_zones() -> tuple[str, ...]:
    named = (zone for zone in available_timezones() if zone.partition("/")[0] in _AREAS)
    return ("UTC", *sorted(named))
