"""Steps as Kubernetes jobs, each with a pod of its own."""

import hashlib
import json
import os
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import dagster as dg
import kubernetes
from dagster_k8s import k8s_job_executor
from urllib3.exceptions import HTTPError

from scrape_assets.core.campaign.yaml_file import read_mapping
from scrape_assets.core.errors import AbortError, InputError
from scrape_assets.orchestration.cluster.job import shards_on

_OWNER_LABEL = "scrape-assets/owner"
_REQUIRED = ("job_image", "job_namespace")
_TIMEOUT_SECONDS = 20
_REFUSAL = re.compile(r'"status":"Failure","message":("(?:[^"\\]|\\.)*")')

shards = shards_on(k8s_job_executor)


class Kubernetes:
    def __init__(self, executor_file: Path, owner: str) -> None:
        # A label holds at most 63 characters.
        self._label = hashlib.sha256(owner.encode()).hexdigest()[:32]
        self._options = _executor_options(executor_file)

    def instance_config(self) -> dict[str, Any]:
        """The executor takes its defaults from this launcher, which never launches a run."""
        reaching = ("load_incluster_config", "kubeconfig_file")
        config = {
            "service_account_name": "default",
            "instance_config_map": "unused",
            "dagster_home": "",
            **{key: self._options[key] for key in reaching if key in self._options},
        }
        launcher = {"module": "dagster_k8s", "class": "K8sRunLauncher", "config": config}
        return {"run_launcher": launcher}

    def run_config(self) -> dict[str, Any]:
        options = deepcopy(self._options)
        options.setdefault("labels", {})[_OWNER_LABEL] = self._label
        container = options.setdefault("step_k8s_config", {}).setdefault("container_config", {})
        container.setdefault("command", ["python", "-m", f"{__package__}.pod"])
        return {"execution": {"config": options}}

    def waiting_for(self) -> str | None:
        """The executor reports a failed pod, so an unclaimed shard's pod has yet to start."""
        return "Kubernetes to start a pod. `kubectl get pods` says why it has not"

    def withdraw_steps(self) -> None:
        """Delete the owner's unfinished jobs. Those that failed stay, for their logs."""
        where = {"namespace": self._options["job_namespace"], "_request_timeout": _TIMEOUT_SECONDS}
        try:
            with self._client() as client:
                api = kubernetes.client.BatchV1Api(client)
                ours = f"{_OWNER_LABEL}={self._label}"
                for job in api.list_namespaced_job(label_selector=ours, **where).items:
                    if not (job.status.succeeded or job.status.failed):
                        api.delete_collection_namespaced_job(
                            field_selector=f"metadata.name={job.metadata.name}",
                            propagation_policy="Background",
                            **where,
                        )
        except kubernetes.client.ApiException as error:
            raise AbortError(
                f"Kubernetes refuses to list or delete jobs in {where['namespace']}: {error.reason}"
            ) from None
        except (kubernetes.config.ConfigException, HTTPError) as error:
            raise AbortError(f"cannot use Kubernetes: {error}") from None

    def explain(self, error: str) -> str:
        refusal = _REFUSAL.search(error)
        return f"Kubernetes refused a job: {json.loads(refusal[1])}" if refusal else error

    def _client(self) -> Any:
        if not self._options["load_incluster_config"]:
            return kubernetes.config.new_client_from_config(self._options.get("kubeconfig_file"))
        configuration = kubernetes.client.Configuration()
        kubernetes.config.load_incluster_config(configuration)
        return kubernetes.client.ApiClient(configuration)


def _executor_options(path: Path) -> dict[str, Any]:
    options = read_mapping(path, "Kubernetes executor", key=_REQUIRED[0])
    if missing := [key for key in _REQUIRED if not isinstance(options.get(key), str)]:
        raise InputError(f"{path} needs {' and '.join(missing)}")
    is_inside = "KUBERNETES_SERVICE_HOST" in os.environ and "kubeconfig_file" not in options
    options.setdefault("load_incluster_config", is_inside)
    any_round = {"this_round": {"config": {"owner": "", "id": "", "shards": 0}}}
    try:
        dg.validate_run_config(shards, {"execution": {"config": options}, "resources": any_round})
    except dg.DagsterInvalidConfigError as error:
        # The rest of Dagster's message lists every key that there is.
        problem = error.errors[0].message.partition(". Expected")[0]
        raise InputError(
            f"{path}: {problem.replace('root:execution:config', 'the file')}"
        ) from None
    return options
