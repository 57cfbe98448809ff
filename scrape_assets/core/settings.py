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
    token: SecretStr | None = None
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    max_upload_mb: int = Field(default=200, ge=1)
    max_runs: int = Field(default=2, ge=1)
    alert_urls: SecretStr | None = None

    contact: str | None = Field(default=None, pattern=r"^[ -~]+$")
    dns_servers: Annotated[tuple[tuple[str, int], ...], NoDecode] = ()
    allow_networks: Annotated[tuple[IPv4Network | IPv6Network, ...], NoDecode] = ()
    site_deadline: float = Field(default=60, gt=0, allow_inf_nan=False)
    requests_per_second: float = Field(default=2, gt=0, allow_inf_nan=False)
    requests_per_address: int = Field(default=256, ge=1)
    sites_at_once: int = Field(default=1000, ge=1)
    proxies: Annotated[tuple[SecretStr, ...], NoDecode] = ()
    workers: int | None = Field(default=None, ge=1)

    smtp_sender: str | None = Field(default=None, pattern=r"^[\w.+-]+@[A-Za-z0-9.-]+$")
    smtp_port: int = Field(default=25, ge=1, le=65_535)
    blocklist_zone: SecretStr | None = None

    keep_pages_days: int = Field(default=180, ge=1, le=36_500)
    keep_contacts_days: int = Field(default=730, ge=1, le=36_500)

    overture_url: str | None = None
    overpass_url: str = "https://overpass-api.de/api/interpreter"
    nominatim_url: str = "https://nominatim.openstreetmap.org"
    google_places_url: str = "https://places.googleapis.com"
    google_places_key: SecretStr | None = None

    redis_url: SecretStr | None = None
    postgres_url: SecretStr | None = None
    s3_url: str | None = None
    s3_region: str = "us-east-1"
    s3_access_key: SecretStr | None = None
    s3_secret_key: SecretStr | None = None
    shard_sites: int = Field(default=1000, ge=1)
    kubernetes_executor: Path | None = None
    cluster: Literal["celery", "kubernetes"] | None = None

    @field_validator(*_URL_FORMS)
    @classmethod
    def _service_url(cls, url: SecretStr | str | None, info: ValidationInfo) -> object:
        pattern, form = _URL_FORMS[str(info.field_name)]
        if url and not re.fullmatch(pattern, url if isinstance(url, str) else revealed(url)):
            raise ValueError(f"must have the form {form}")
        return url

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
