"""Cluster mode as far as it needs no server. `make test-cluster` tries the rest."""

import subprocess
import sys

import pytest

from scrape_assets.core import settings

CLUSTER = {
    "CLUSTER": "celery",
    "REDIS_URL": "redis://:hunter2@127.0.0.1:9/0",
    "POSTGRES_URL": "postgresql://dagster:hunter2@127.0.0.1:9/dagster",
    "S3_URL": "http://127.0.0.1:9/shards",
    "S3_ACCESS_KEY": "key",
    "S3_SECRET_KEY": "hunter2",
}


@pytest.fixture
def set_up(monkeypatch):
    for name, value in CLUSTER.items():
        monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CLUSTER", "", "a worker needs SCRAPE_ASSETS_CLUSTER=celery"),
        ("CLUSTER", "true", "SCRAPE_ASSETS_CLUSTER: Input should be 'celery' or 'kubernetes'"),
        ("CLUSTER", "kubernetes", "also needs SCRAPE_ASSETS_KUBERNETES_EXECUTOR"),
        ("S3_SECRET_KEY", "", "SCRAPE_ASSETS_CLUSTER: also needs SCRAPE_ASSETS_S3_SECRET_KEY"),
        ("REDIS_URL", ":hunter2@127.0.0.1:9", "SCRAPE_ASSETS_REDIS_URL: must have the form"),
        ("REDIS_URL", "redis://:hunter2/x@127.0.0.1:9", "REDIS_URL: must have the form"),
        ("POSTGRES_URL", "mysql://me:hunter2@127.0.0.1:9/db", "POSTGRES_URL: must have the form"),
        ("S3_URL", "s3://shards", "SCRAPE_ASSETS_S3_URL: must have the form https://HOST/BUCKET"),
        ("S3_URL", "http://127.0.0.1:9/", "S3_URL: must have the form"),
        ("S3_URL", "http://key:hunter2@127.0.0.1:9/shards", "S3_URL: must have the form"),
    ],
)
def test_a_bad_setting_is_named_and_not_shown(set_up, cli, monkeypatch, name, value, message):
    monkeypatch.setenv(f"SCRAPE_ASSETS_{name}", value)
    result = cli("worker")
    assert result.status == 2
    assert message in " ".join(result.err.split())
    assert "hunter2" not in result.err


def test_the_missing_extra_is_named(set_up, cli, monkeypatch):
    monkeypatch.setattr(settings, "find_spec", lambda name: None)
    assert "`cluster` extra" in " ".join(cli("worker").err.split())


def test_an_alive_file_needs_its_folder(set_up, cli):
    result = cli("worker", "--alive-file", "nowhere/alive")
    assert (result.status, result.err) == (2, "Error: nowhere is not a folder\n")


def test_without_a_cluster_none_of_its_libraries_is_imported():
    code = (
        "import sys, scrape_assets.cli.app, scrape_assets.orchestration.definitions;"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    imported = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "dagster" in imported
    assert not imported & {"botocore", "celery", "kubernetes", "psycopg2", "redis"}
