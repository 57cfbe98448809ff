"""The limits on hosts and addresses, shared by every machine and campaign that uses one Redis."""

import hashlib
import math
from typing import Any, Self

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from scrape_assets.core.settings import Settings, revealed
from scrape_assets.net.pacing import PEAK_KEPT_SECONDS
from scrape_assets.pipeline.cluster.registry import PREFIX, Round, RoundClosedError, redis_errors

_CONNECTIONS = 8
_TIMEOUT_SECONDS = 120
_POLL_MS = 50
# A turn is a key that names its holder's heartbeat key, or is empty while the host rests. Redis
# expires it, so the machines' clocks need not agree. A restart that loses the turns also loses the
# round, which is why that is checked here.
_TAKE = """
if redis.call('GET', KEYS[2]) ~= ARGV[1] then return -1 end
local holder = redis.call('GET', KEYS[1])
if holder == '' then return math.max(redis.call('PTTL', KEYS[1]), 1) end
if holder and redis.call('EXISTS', holder) == 1 then return tonumber(ARGV[4]) end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return 0
"""
_GIVE_BACK = """
local holder = redis.call('GET', KEYS[1])
if not holder or holder == ARGV[1] then redis.call('SET', KEYS[1], '', 'PX', ARGV[2]) end
"""


class RedisPace:
    """A `PaceStore` for one claimed shard. It gives no turn once the shard's round is closed."""

    def __init__(self, settings: Settings, round_: Round, shard: int) -> None:
        self._round = round_
        self._me = round_.alive_key(shard)
        pool = BlockingConnectionPool.from_url(
            revealed(settings.redis_url),
            max_connections=_CONNECTIONS,
            # A busy event loop must not pass for an outage, which the heartbeat notices anyway.
            timeout=None,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self._redis: Any = Redis.from_pool(pool)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._redis.aclose()

    async def acquire(self, host: str, lease: float) -> float:
        keys = (_key("turn", host), self._round.open_key)
        values = (self._round.id, self._me, _milliseconds(lease), _POLL_MS)
        with redis_errors():
            wait: int = await self._redis.eval(_TAKE, len(keys), *keys, *values)
        if wait < 0:
            raise RoundClosedError
        return wait / 1000

    async def release(self, host: str, pause: float) -> None:
        with redis_errors():
            key = _key("turn", host)
            await self._redis.eval(_GIVE_BACK, 1, key, self._me, _milliseconds(pause))

    async def peak(self, address: str) -> float | None:
        with redis_errors():
            rate = await self._redis.get(_key("peak", address))
        return float(rate) if rate else None

    async def keep_peak(self, address: str, rate: float) -> None:
        with redis_errors():
            await self._redis.set(_key("peak", address), rate, ex=PEAK_KEPT_SECONDS)


def _key(kind: str, host: str) -> str:
    # Hashed, so that Redis's files name no site that is later forgotten.
    return f"{PREFIX}:{kind}:{hashlib.sha256(host.encode()).hexdigest()[:32]}"


def _milliseconds(seconds: float) -> int:
    return max(math.ceil(seconds * 1000), 1)
