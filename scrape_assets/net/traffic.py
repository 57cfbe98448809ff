"""Request, error and latency counts, which can be summed across processes."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field

# Latencies are counted in steps of 5%, so a million requests take no more room than a hundred.
_STEP = 1.05


@dataclass(slots=True)
class Traffic:
    requests: int = 0
    bytes_received: int = 0
    retried: int = 0
    """Requests that met a temporary fault and were sent again."""
    recovered: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    """Failed attempts by kind."""
    replies: int = 0
    latencies: Counter[int] = field(default_factory=Counter)

    def note_reply(self, seconds: float) -> None:
        self.replies += 1
        self.latencies[round(math.log(max(seconds * 1000, 1), _STEP))] += 1

    def latency_ms(self, percentile: float) -> float:
        """The time to the first byte that this share of replies stayed within."""
        rank = percentile * self.replies
        for step, count in sorted(self.latencies.items()):
            rank -= count
            if rank <= 0:
                return round(_STEP**step, 1)
        return 0.0

    def figures(self) -> dict[str, int | float | str]:
        """The counts as they appear in a run's report."""
        return {
            "requests": self.requests,
            "bytes_received": self.bytes_received,
            "errors": json.dumps(dict(self.errors.most_common())),
            "retried": self.retried,
            "recovered": self.recovered,
            **{f"latency_p{rank}_ms": self.latency_ms(rank / 100) for rank in (50, 95, 99)},
        }

    def add(self, other: "Traffic") -> None:
        for name in self.__slots__:
            setattr(self, name, getattr(self, name) + getattr(other, name))
