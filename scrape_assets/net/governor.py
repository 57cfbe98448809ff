"""Adapts how many sites are crawled at once to errors, latency and memory."""

import psutil

from scrape_assets.net.traffic import Traffic

# Faults that overload causes. A missing page or name is the site's own affair.
_STRAIN = ("timeout", "no_connection", "dropped", "dns_timeout", "http_429", "http_503")
_ENOUGH_SAMPLES = 20
_SLOW_SECONDS = 2
_SLOWDOWN = 3
_MAX_LAG_SECONDS = 0.5
_MIN_FREE_BYTES = 200 * 2**20


class Governor:
    def __init__(self, ceiling: int, *, max_memory: int) -> None:
        self._ceiling = ceiling
        self._max_memory = max_memory
        self.limit = max(ceiling // 4, 1)
        self._seen = (0, 0, 0.0)
        self._usual_latency: float | None = None

    def adjust(self, traffic: Traffic, *, lag: float, memory: int) -> None:
        """Judge the traffic since the last call. `lag` is how late the event loop runs."""
        totals = (
            sum(traffic.errors[kind] for kind in _STRAIN),
            traffic.replies,
            traffic.seconds_waited,
        )
        errors, replies, waited = (now - then for now, then in zip(totals, self._seen, strict=True))
        self._seen = totals
        enough = min(_ENOUGH_SAMPLES, self.limit)
        is_failing = errors >= enough and errors > replies / 2
        is_slowing = replies >= enough and self._is_unusually_slow(waited / replies)
        # A process seldom hands memory back, so only a new high counts, or it would never recover.
        is_full = memory > self._max_memory or psutil.virtual_memory().available < _MIN_FREE_BYTES
        self._max_memory = max(self._max_memory, memory)
        if is_failing or is_slowing or is_full or lag > _MAX_LAG_SECONDS:
            self.limit = max(self.limit * 2 // 3, 1)
        else:
            self.limit = min(self.limit + max(self.limit // 4, 1), self._ceiling)

    def _is_unusually_slow(self, latency: float) -> bool:
        usual = self._usual_latency or latency
        # What is usual drifts, so a list of slow sites does not hold the crawl down for good.
        self._usual_latency = min(latency, usual * 1.1)
        return latency > max(_SLOW_SECONDS, usual * _SLOWDOWN)
