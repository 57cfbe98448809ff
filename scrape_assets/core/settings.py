"""Machine-wide settings, from `SCRAPE_ASSETS_*` variables or a `.env` file."""

import os
import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from scrape_assets.core.errors import InputError

ENV_PREFIX = "SCRAPE_ASSETS_"
_CLUSTER_NEEDS = ("redis_url", "postgres_url", "s3_url", "s3_access_key", "s3_secret_key")
_URL_FORMS = {
    "redis_url": (r"rediss?://[^/]+(/\d*)?(\?.*)?", "redis://:PASSWORD@HOST:6379/0"),
    "postgres_url": (r"postgresql://.+", "postgresql://USER:PASSWORD@HOST:5432/DATABASE"),
    "s3_url": (r"https?://[^/@]+/[^/?][^?]*", "https://HOST/BUCKET"),
}


def revealed(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def _name_server(text: str) -> tuple[str, int]:
    try:
        return str(ip_address(text)), 53
    except ValueError:
        parts = urlsplit(f"//{text}")
        host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
        return str(ip_address(host)), parts.port or 53


_ITEM_PARSERS: dict[str, Callable[[str], object]] = {
    "dns_servers": _name_server,
    "allow_networks": partial(ip_network, strict=False),
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    home: Path = Field(default=Path("~/.scrape-assets"), validate_default=True)
    """The data folder, which holds all stored state. Its path cannot contain `?`, `#` or `[`."""
    token: SecretStr | None = None
    """The API's token. By default, one is generated and kept in the data folder."""
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    """Further host names that the dashboard answers to, separated by commas."""
    max_upload_mb: int = Field(default=200, ge=1)
    """The size of the largest upload."""
    max_runs: int = Field(default=2, ge=1)
    """How many runs may go at once."""
    alert_urls: SecretStr | None = None
    """Where alerts are sent, as apprise URLs separated by spaces."""

    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
    """A URL or email for the User-Agent, so that site owners can reach you."""
    dns_servers: Annotated[tuple[tuple[str, int], ...], NoDecode] = ()
    """Name servers to use in place of the system's, as `address[:port]` separated by commas. The
    hosts file is not read."""
    allow_networks: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    """Private networks that may be crawled, as CIDRs separated by commas."""
    site_deadline: float = Field(default=60, gt=0, allow_inf_nan=False)
    """The seconds that one site may take, retries included."""
    requests_per_second: float = Field(default=2, gt=0, allow_inf_nan=False)
    """The highest rate of requests to one host."""
    requests_per_address: int = Field(default=256, ge=1)
    """The most requests that a run has in flight to one IP address."""
    sites_at_once: int = Field(default=1000, ge=1)
    """The most sites that are crawled at the same time."""
    proxies: Annotated[tuple[SecretStr, ...], NoDecode] = ()
    """Proxies for the crawl, as `http://[user:password@]host:port` separated by commas."""
    browser_sandbox: bool = True
    """Whether Chromium must run in its sandbox, which most containers do not allow."""
    workers: int | None = Field(default=None, ge=1)
    """Processes for the crawl and extraction. By default, large runs use one per core."""

    smtp_sender: str | None = Field(default=None, pattern=r"^[\w.+-]+@[A-Za-z0-9.-]+$")
    """The sender that the mailbox check names."""
    smtp_port: int = Field(default=25, ge=1, le=65_535)
    """The mail servers' port."""
    blocklist_zone: SecretStr | None = None
    """A DNS blocklist of domains. It is never logged or stored, so it may include a key."""

    keep_pages_days: int = Field(default=180, ge=1, le=36_500)
    """How long stored pages are kept."""
    keep_contacts_days: int = Field(default=730, ge=1, le=36_500)
    """How long contacts and listings are kept."""

    overture_url: str | None = None
    """A STAC catalogue, `s3://` URL, Parquet URL, or local file or folder to read in place of the
    public release."""
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    """An Overpass server, or a local `.osm.pbf` file."""
    nominatim_url: str = "https://nominatim.openstreetmap.org"
    """A Nominatim server."""
    google_places_url: str = "https://places.googleapis.com"
    """The Places API."""
    google_places_key: SecretStr | None = None
    """Your key for it, which is never logged or stored."""

    redis_url: SecretStr | None = None
    """`redis://:PASSWORD@HOST:6379/0`"""
    postgres_url: SecretStr | None = None
    """`postgresql://USER:PASSWORD@HOST:5432/DATABASE`"""
    s3_url: str | None = None
    """`https://HOST/BUCKET`, or a folder in that bucket."""
    s3_region: str = "us-east-1"
    """The bucket's region."""
    s3_access_key: SecretStr | None = None
    """The id of a key that may list, read, write and delete there."""
    s3_secret_key: SecretStr | None = None
    """That key's secret."""
    shard_sites: int = Field(default=1000, ge=1)
    """About how many sites a worker takes in one step."""
    kubernetes_executor: Path | None = None
    """The YAML file that says how to run Kubernetes jobs."""
    cluster: Literal["celery", "kubernetes"] | None = None
    """`celery` or `kubernetes`, to crawl on other machines."""

    @field_validator(*_URL_FORMS)
    @classmethod
    def _service_url(cls, url: SecretStr | str | None, info: ValidationInfo) -> object:
        pattern, form = _URL_FORMS[str(info.field_name)]
        if url and not re.fullmatch(pattern, url if isinstance(url, str) else revealed(url)):
            raise ValueError(f"must have the form {form}")
        return url

    @field_validator("cluster", "alert_urls", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: object) -> object:
        return None if isinstance(value, str) and value.isspace() else value

    @field_validator("cluster")
    @classmethod
    def _cluster_is_set_up(cls, kind: str | None, info: ValidationInfo) -> str | None:
        needs = (*_CLUSTER_NEEDS, "kubernetes_executor") if kind == "kubernetes" else _CLUSTER_NEEDS
        unset = [ENV_PREFIX + name.upper() for name in needs if not info.data.get(name)]
        if kind and unset:
            raise ValueError(f"also needs {', '.join(unset)}")
        if kind and not find_spec("dagster_postgres"):
            raise ValueError("needs the `cluster` extra to be installed: see docs/cluster.md")
        return kind

    @field_validator("home")
    @classmethod
    def _usable_folder(cls, home: Path) -> Path:
        home = home.expanduser().absolute()
        # DuckDB reads a path as a URL, and Dagster looks for its settings by a glob.
        if set("?#[") & set(str(home)):
            raise ValueError("the data folder's path cannot hold ?, # or [")
        # DuckDB opens a file by the UTF-8 spelling of its name.
        if os.fsencode(home) != str(home).encode(errors="replace"):
            raise ValueError("the data folder's path must be ASCII, or UTF-8 in a UTF-8 locale")
        return home

    @field_validator("dns_servers", "allow_networks", "proxies", "allowed_hosts", mode="before")
    @classmethod
    def _lists(cls, value: object, info: ValidationInfo) -> object:
        if isinstance(value, str):
            value = [part.strip() for part in value.split(",") if part.strip()]
        parse = _ITEM_PARSERS.get(str(info.field_name))
        return list(map(parse, value)) if parse and isinstance(value, list) else value


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        message = problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{ENV_PREFIX}{str(problem['loc'][0]).upper()}: {message}") from None
