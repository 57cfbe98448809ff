"""The S3 bucket through which shards and their results are handed over."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import uuid4

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from scrape_assets.core.errors import ClusterError
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, revealed
from scrape_assets.pipeline.cluster.registry import Registry

_FOLDER = "handover"
_KEYS_PER_DELETE = 1000
_CONFIG = Config(
    s3={"addressing_style": "path"},
    connect_timeout=10,
    retries={"mode": "standard", "total_max_attempts": 3},
    # Many S3 servers lack the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
    # Like keys that are not given, "auto" would be looked up at a cloud's metadata address.
    defaults_mode="legacy",
)


class Bucket:
    """Objects by name, all under one folder of ours. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        url = urlsplit(settings.s3_url or "")
        self._bucket, *folders = url.path.strip("/").split("/")
        self._root = "/".join([*folders, _FOLDER, ""])
        self._client = Session().create_client(
            "s3",
            endpoint_url=f"{url.scheme}://{url.netloc}",
            region_name=settings.s3_region,
            aws_access_key_id=revealed(settings.s3_access_key),
            aws_secret_access_key=revealed(settings.s3_secret_key),
            config=_CONFIG,
        )

    def put(self, name: str, content: bytes) -> None:
        with _explained():
            self._client.put_object(Bucket=self._bucket, Key=self._root + name, Body=content)

    def get(self, name: str) -> bytes:
        with _explained():
            reply = self._client.get_object(Bucket=self._bucket, Key=self._root + name)
            return bytes(reply["Body"].read())

    def names(self, folder: str) -> list[str]:
        with _explained():
            pages = self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=f"{self._root}{folder}/"
            )
            found = (each for page in pages for each in page.get("Contents", ()))
            return [each["Key"].removeprefix(self._root) for each in found]

    def delete(self, names: Sequence[str]) -> None:
        for start in range(0, len(names), _KEYS_PER_DELETE):
            keys = [{"Key": self._root + name} for name in names[start : start + _KEYS_PER_DELETE]]
            with _explained():
                reply = self._client.delete_objects(Bucket=self._bucket, Delete={"Objects": keys})
            if refused := reply.get("Errors"):
                raise _unusable(refused[0]["Code"])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        # The server's own message may quote the key.
        raise _unusable(error.response["Error"]["Code"]) from None
    except BotoCoreError as error:
        raise _unusable(type(error).__name__) from None


def _unusable(cause: str) -> ClusterError:
    return ClusterError(f"cannot use the bucket ({cause}): check SCRAPE_ASSETS_S3_URL and its keys")


def folder_id(home: Home) -> str:
    """Tells this data folder from others that use the cluster, wherever it is mounted."""
    path = home.folder("state") / "cluster-id"
    with home.lock("cluster-id"):
        if not path.exists() or not path.stat().st_size:
            path.write_text(uuid4().hex, "ascii")
        return path.read_text("ascii").strip()


def clear_leftovers(home: Home, settings: Settings, is_running: Callable[[str], bool]) -> None:
    """Delete the hand-over files of each campaign that is not running, and stop its shards."""
    bucket, ours = Bucket(settings), folder_id(home)
    for slug in {name.split("/")[1] for name in bucket.names(ours)}:
        if not is_running(slug):
            owner = f"{ours}/{slug}"
            Registry(settings).close(owner)
            bucket.delete(bucket.names(owner))
