"""Lists and opens the objects of an S3 bucket, anonymously."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote

from lxml import etree
from pyarrow import fs

from scrape_assets.net.remote_file import RemoteFile
from scrape_assets.net.service import ServiceClient, may_use_proxy

PUBLIC_BUCKET = "overturemaps-us-west-2"
_PUBLIC_REGION = "us-west-2"


@dataclass(frozen=True, slots=True)
class Bucket:
    name: str
    client: ServiceClient

    def open(self, key: str) -> Any:
        url = web_address(self.name, key)
        # The AWS library fetches ranges in parallel, but does not read the proxy variables.
        if may_use_proxy(url):
            return RemoteFile(self.client, url)
        self.client.check_reachable(url)
        return _filesystem(_region(self.name), own_endpoint()).open_input_file(f"{self.name}/{key}")

    def children(self, folder: str) -> list[str]:
        """The names of the folders and objects directly in `folder`, which is "" or ends in /."""
        return [
            (each.text or "").removeprefix(folder).rstrip("/")
            for page in self._pages({"prefix": folder, "delimiter": "/"})
            for path in ("{*}CommonPrefixes/{*}Prefix", "{*}Contents/{*}Key")
            for each in page.iterfind(path)
        ]

    def objects(self, folder: str) -> dict[str, list[str]]:
        """The key of each object below `folder`, with what changes when the object does."""
        return {
            key: [each.findtext("{*}Size", ""), each.findtext("{*}LastModified", "")]
            for page in self._pages({"prefix": folder})
            for each in page.iterfind("{*}Contents")
            if not (key := each.findtext("{*}Key", "")).endswith("/")
        }

    def _pages(self, query: dict[str, str]) -> Iterator[etree._Element]:
        query = {"list-type": "2", **query}
        while True:
            reply = self.client.request("GET", web_address(self.name), params=query)
            if reply.status != 200:
                raise OSError(f"listing s3://{self.name} gave HTTP {reply.status}")
            try:
                page = etree.fromstring(reply.body, etree.XMLParser(resolve_entities=False))
            except etree.XMLSyntaxError:
                raise OSError(f"the listing of s3://{self.name} is not XML") from None
            yield page
            token = page.findtext("{*}NextContinuationToken")
            if not token or token == query.get("continuation-token"):
                return
            query["continuation-token"] = token


def split_address(url: str) -> tuple[str, str]:
    """The bucket and the key of an `s3://` address."""
    bucket, _, key = url.removeprefix("s3://").partition("/")
    return bucket, key


def web_address(bucket: str, key: str = "") -> str:
    if endpoint := own_endpoint():
        return f"{endpoint}/{bucket}/{quote(key)}"
    host = f"s3.{_region(bucket)}.amazonaws.com"
    # Amazon's certificate covers only one label before the host.
    root = f"{host}/{bucket}" if "." in bucket else f"{bucket}.{host}"
    return f"https://{root}/{quote(key)}"


def own_endpoint() -> str | None:
    """The S3 server that the user named in place of Amazon's."""
    endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
    if not endpoint:
        return None
    return (endpoint if "://" in endpoint else f"https://{endpoint}").rstrip("/")


def _region(bucket: str) -> str:
    own = os.environ.get("AWS_REGION") or os.environ.get("AWS_DEFAULT_REGION")
    return own if own and bucket != PUBLIC_BUCKET else _PUBLIC_REGION


@cache
def _filesystem(region: str, endpoint: str | None) -> fs.S3FileSystem:
    # Left to itself, the AWS library asks a cloud machine's metadata address where it is.
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
    return fs.S3FileSystem(
        anonymous=True,
        region=region,
        endpoint_override=endpoint,
        connect_timeout=15,
        request_timeout=60,
    )
