"""Invented businesses around Austin, for each stand-in to serve in its own format."""

import json
import math
from dataclasses import dataclass

from scrape_assets.demo.web import CannedReply

LATITUDE, LONGITUDE = 30.26715, -97.74306
KM_PER_DEGREE = 111.195


@dataclass(frozen=True)
class Business:
    name: str
    north_km: float = 0
    east_km: float = 0
    kind: str = "dentist"
    website: str | None = None
    phone: str | None = None
    closed: bool = False

    @property
    def latitude(self):
        return LATITUDE + self.north_km / KM_PER_DEGREE

    @property
    def longitude(self):
        return LONGITUDE + self.east_km / KM_PER_DEGREE / math.cos(math.radians(LATITUDE))

    def lies_in(self, south, west, north, east):
        return south <= self.latitude <= north and west <= self.longitude <= east


def grid(side, *, step_km):
    """`side` by `side` dentists, centred on Austin."""
    offsets = [(index - (side - 1) / 2) * step_km for index in range(side)]
    spots = [(north, east) for north in offsets for east in offsets]
    return [Business(f"Dentist {number}", *spot) for number, spot in enumerate(spots)]


def json_reply(content, status=200, **headers):
    return CannedReply(json.dumps(content), status, headers, "application/json")
