"""A site's robots.txt, per RFC 9309."""

import math
import re
import time
from collections import OrderedDict

from protego import Protego

PRODUCT_TOKEN = "scrape-assets"  # noqa: S105 - the crawler's name
MAX_ROBOTS_BYTES = 512 * 1024
MAX_ROBOTS_REDIRECTS = 5
_CACHE_SECONDS = 86_400
_CACHE_ORIGINS = 256
_AGENT_LINE = re.compile(r"(?i:user-agent)[ \t]*+:[ \t]*+([\w-]++)(?!\*)[^\r\n]*")


def _by_whole_token(line: re.Match[str]) -> str:
    """Protego would take a group for `scrape` as ours, and miss one for `scrape-assets/1.0`."""
    return f"user-agent: {PRODUCT_TOKEN if line[1].lower() == PRODUCT_TOKEN else 'another'}"


class Robots:
    """The rules of one origin. With an empty file, everything is allowed."""

    def __init__(self, body: bytes) -> None:
        if len(body) > MAX_ROBOTS_BYTES:
            # Half a line could allow or forbid more than the whole.
            body = body[:MAX_ROBOTS_BYTES].rpartition(b"\n")[0]
        text = body.decode("utf-8-sig", errors="replace")
        self._rules = Protego.parse(_AGENT_LINE.sub(_by_whole_token, text))
        self._read_at = time.monotonic()
        delay = self._rules.crawl_delay(PRODUCT_TOKEN) or 0
        self.crawl_delay = delay if 0 < delay < math.inf else 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, PRODUCT_TOKEN)

    @property
    def sitemaps(self) -> list[str]:
        return list(self._rules.sitemaps)

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._read_at > _CACHE_SECONDS


class RobotsCache:
    """The rules of the origins used last, for hosts that many sites share."""

    def __init__(self) -> None:
        self._rules: OrderedDict[str, Robots] = OrderedDict()

    def get(self, origin: str) -> Robots | None:
        robots = self._rules.get(origin)
        if robots is None or robots.is_stale:
            return None
        self._rules.move_to_end(origin)
        return robots

    def put(self, origin: str, robots: Robots) -> None:
        self._rules[origin] = robots
        if len(self._rules) > _CACHE_ORIGINS:
            self._rules.popitem(last=False)
