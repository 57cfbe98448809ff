"""Keeps in Redis each campaign's open round, and which of its shards workers have claimed.

Every entry expires unless its owner renews it, so a killed process leaves nothing standing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from scrape_assets.core.errors import ClusterError
from scrape_assets.core.settings import Settings, revealed

PREFIX = "scrape-assets"
_TIMEOUT_SECONDS = 10
_ROUND_SECONDS = 30
_SHARD_SECONDS = 15
_RENEW = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call('EXPIRE', KEYS[2], ARGV[2])
return redis.call('EXPIRE', KEYS[1], ARGV[2])
"""


@dataclass(frozen=True, slots=True)
class Round:
    """Shards that are sent out together, as one Dagster run."""

    owner: str
    """The data folder's id and the campaign. Its new round closes its last one."""
    id: str

    @property
    def open_key(self) -> str:
        return _open_key(self.owner)

    @property
    def claims_key(self) -> str:
        return f"{PREFIX}:claims:{self.id}"

    def alive_key(self, shard: int) -> str:
        return f"{PREFIX}:alive:{self.id}:{shard}"

    @property
    def folder(self) -> str:
        return f"{self.owner}/{self.id}"

    @property
    def results_folder(self) -> str:
        return f"{self.folder}/results"

    def order_name(self, shard: int) -> str:
        return f"{self.folder}/orders/{shard}"


class ShardState(StrEnum):
    QUEUED = "queued"
    WORKING = "working"
    ENDED = "ended"
    LOST = "lost"
    """Its worker's heartbeat stopped."""


class RoundClosedError(ClusterError):
    def __init__(self) -> None:
        super().__init__("the round of shards was called off")


class Registry:
    """The rounds and claims in Redis. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._redis: Any = redis.Redis.from_url(
            revealed(settings.redis_url),
            decode_responses=True,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )

    def server_id(self) -> str:
        """Changes when Redis restarts, after which its queue may lack steps or repeat them."""
        with redis_errors():
            return str(self._redis.info("server").get("run_id"))

    def open(self, round_: Round) -> None:
        with redis_errors():
            self._redis.set(round_.open_key, round_.id, ex=_ROUND_SECONDS)

    def keep_open(self, round_: Round) -> None:
        keys = (round_.open_key, round_.claims_key)
        with redis_errors():
            if not self._redis.eval(_RENEW, len(keys), *keys, round_.id, _ROUND_SECONDS):
                raise RoundClosedError

    def close(self, owner: str) -> None:
        with redis_errors():
            self._redis.delete(_open_key(owner))

    def is_open(self, round_: Round) -> bool:
        with redis_errors():
            return bool(self._redis.get(round_.open_key) == round_.id)

    def claim(self, round_: Round, shard: int) -> bool:
        """Whether the shard is ours to work. The broker may deliver a step late, or twice."""
        if not self.is_open(round_):
            return False
        self.send_heartbeat(round_, shard)
        return self._note(round_, "HSETNX", shard, ShardState.WORKING)

    def send_heartbeat(self, round_: Round, shard: int) -> None:
        with redis_errors():
            self._redis.set(round_.alive_key(shard), 1, ex=_SHARD_SECONDS)

    def end(self, round_: Round, shard: int) -> None:
        self._note(round_, "HSET", shard, ShardState.ENDED)

    def states(self, round_: Round, shards: int) -> list[ShardState]:
        with redis_errors():
            together = self._redis.pipeline().hgetall(round_.claims_key)
            claims, alive = together.mget([round_.alive_key(n) for n in range(shards)]).execute()
        states = [ShardState(claims.get(str(n), ShardState.QUEUED)) for n in range(shards)]
        return [
            ShardState.LOST if state == ShardState.WORKING and not is_alive else state
            for state, is_alive in zip(states, alive, strict=True)
        ]

    def holds_any(self, keys: Sequence[str]) -> bool:
        with redis_errors():
            return bool(self._redis.exists(*keys))

    def _note(self, round_: Round, command: str, shard: int, state: ShardState) -> bool:
        key = round_.claims_key
        with redis_errors():
            together = self._redis.pipeline().execute_command(command, key, shard, state.value)
            return bool(together.expire(key, _ROUND_SECONDS).execute()[0])


def _open_key(owner: str) -> str:
    return f"{PREFIX}:round:{owner}"


@contextmanager
def redis_errors() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise ClusterError(
            f"cannot use Redis ({type(error).__name__}): check SCRAPE_ASSETS_REDIS_URL"
        ) from None
