"""A data folder's prefix in the bucket, and deleting the files that killed runs left under it."""

from collections.abc import Callable
from uuid import uuid4

from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings
from scrape_assets.pipeline.cluster.bucket import Bucket
from scrape_assets.pipeline.cluster.registry import Registry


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
