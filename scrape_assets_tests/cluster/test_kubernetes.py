"""Steps as Kubernetes jobs, with the role and the executor's file that deploy/ has."""

import os

import psutil
import pytest
import yaml

from scrape_assets_tests.cluster.conftest import (
    SLOWEST_RUN,
    meanwhile,
    shard_runs,
    tables,
    wait_for_all_but_the_slow_site,
)
from scrape_assets_tests.cluster.kubernetes_api import JOBS, Node, running_api
from scrape_assets_tests.cluster.servers import PASSWORD
from scrape_assets_tests.conftest import wait_for
from scrape_assets_tests.data_folder_search import places_holding
from scrape_assets_tests.table_reference import ROOT

MANIFESTS = list(yaml.safe_load_all((ROOT / "deploy/kubernetes-jobs.yaml").read_text()))


@pytest.fixture(scope="module")
def api():
    with running_api() as running:
        stranger = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "stranger"}}
        for manifest in (*MANIFESTS, stranger):
            running.create(manifest)
        yield running


@pytest.fixture
def executor(api, cluster, monkeypatch, tmp_path):
    """Writes the executor's file, with any options changed."""

    def write(account="scrape-assets", **changes):
        api.write_kubeconfig(tmp_path / "kubeconfig", account)
        options = yaml.safe_load(MANIFESTS[-1]["data"]["executor.yaml"])
        options |= {"kubeconfig_file": str(tmp_path / "kubeconfig"), **changes}
        (tmp_path / "executor.yaml").write_text(yaml.safe_dump(options))

    monkeypatch.setenv("SCRAPE_ASSETS_CLUSTER", "kubernetes")
    monkeypatch.setenv("SCRAPE_ASSETS_KUBERNETES_EXECUTOR", str(tmp_path / "executor.yaml"))
    monkeypatch.setenv("SCRAPE_ASSETS_SHARD_SITES", "40")
    write()
    yield write
    api.client.delete(JOBS, params={"propagationPolicy": "Background"})


def settings_here():
    ours = {k: v for k, v in os.environ.items() if k.startswith(("SCRAPE_ASSETS_", "PYTHONPATH"))}
    return {name: value for name, value in ours.items() if not name.endswith("_HOME")}


def test_jobs_give_the_leads_of_one_process_although_a_pod_is_killed(
    expected, executor, api, cluster, world, cli, home, tmp_path
):
    def kill_the_pod():
        wait_for_all_but_the_slow_site(world, home)
        world.is_hanging = False
        [busy] = [
            pod
            for pod in node.pods.values()
            if pod.poll() is None
            and any(
                each.raddr and each.raddr.port == world.web.port
                for each in psutil.Process(pod.pid).net_connections()
            )
        ]
        busy.kill()

    world.is_hanging = True
    node = Node(api, tmp_path / "pods", {"scrape-assets": settings_here()})
    with node, meanwhile(kill_the_pod):
        result = cli("run", "shops.csv")

    assert result.status == 0, result.err
    assert "unfinished sites (1) out again" in result.err
    assert tables(home) == expected
    assert world.too_soon() == []
    assert shard_runs(cluster, home)[1:] == ["SUCCESS", "SUCCESS"]
    assert cluster.s3.names() == []
    assert places_holding(node.folder, "quillfeather") == set()
    assert api.jobs()
    assert PASSWORD not in repr(api.jobs())


def test_a_pause_withdraws_the_jobs_that_have_not_started(executor, api, world, cli, spawn):
    running = spawn("run", "shops.csv")
    wait_for(api.jobs, SLOWEST_RUN)
    assert cli("campaign", "pause", "shops").status == 0
    assert "paused" in running.communicate()[1]
    assert api.jobs() == []


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"account": "stranger"}, "refuses to list or delete jobs in default: Forbidden"),
        ({"kubeconfig_file": "nowhere"}, "cannot use Kubernetes: Invalid kube-config file"),
        ({"job_image": None}, "executor.yaml needs job_image"),
        ({"max_pods": 3}, 'unexpected config entry "max_pods"'),
        ({"image_pull_policy": "Sometimes"}, "no site in 3 tries: Kubernetes refused a job"),
    ],
)
def test_a_wrong_set_up_is_named(executor, world, cli, changes, message):
    executor(**changes)
    result = cli("run", "shops.csv")
    assert result.status
    assert message in " ".join(result.err.split())
    assert "Traceback" not in result.err


def test_the_helm_values_hold_manifests_that_kubernetes_accepts(api):
    manifests = yaml.safe_load((ROOT / "deploy/helm-values.yaml").read_text())["extraManifests"]
    assert len(manifests) == 4
    for manifest in manifests:
        api.create(manifest, dryRun="All")
