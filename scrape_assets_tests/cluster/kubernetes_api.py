"""A real Kubernetes API server on loopback. With no container engine, a pod is a process."""

import os
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import trustme
import yaml

from scrape_assets_tests.cluster.servers import LOOPBACK, PASSWORD, Server, free_port, program

NAMESPACE = "default"
JOBS = f"/apis/batch/v1/namespaces/{NAMESPACE}/jobs"


class Etcd(Server):
    def start(self):
        self.url, peer = (f"http://{LOOPBACK}:{free_port()}" for _ in range(2))
        urls = [f"--{kind}-client-urls={self.url}" for kind in ("listen", "advertise")]
        self.launch(program("etcd"), *urls, f"--listen-peer-urls={peer}", "--unsafe-no-fsync")


class ApiServer(Server):
    """`client` may do anything. Other users have only what a role gives them."""

    def __init__(self, folder, etcd):
        super().__init__(folder)
        self._etcd, self._port = etcd, free_port()
        self.url = f"https://{LOOPBACK}:{self._port}"

    def start(self):
        authority = trustme.CA(key_type=trustme.KeyType.RSA)
        identity = authority.issue_cert(LOOPBACK, key_type=trustme.KeyType.RSA)
        authority.cert_pem.write_to_path(self.folder / "authority.pem")
        identity.cert_chain_pems[0].write_to_path(self.folder / "certificate.pem")
        identity.private_key_pem.write_to_path(self.folder / "key.pem")
        (self.folder / "tokens").write_text(f"{PASSWORD},admin,1,system:masters\n")
        options = {
            "etcd-servers": self._etcd.url,
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self._port,
            "tls-cert-file": "certificate.pem",
            "tls-private-key-file": "key.pem",
            "token-auth-file": "tokens",
            "authorization-mode": "RBAC",
            "service-account-issuer": self.url,
            "service-account-key-file": "key.pem",
            "service-account-signing-key-file": "key.pem",
            "service-cluster-ip-range": "10.0.0.0/24",
            "endpoint-reconciler-type": "none",
        }
        self.launch(program("kube-apiserver"), *(f"--{k}={v}" for k, v in options.items()))
        context = httpx.create_ssl_context()
        authority.configure_trust(context)
        headers = {"Authorization": f"Bearer {PASSWORD}"}
        self.client = httpx.Client(base_url=self.url, headers=headers, verify=context, timeout=60)

    def is_ready(self):
        with suppress(httpx.TransportError):
            paths = ("/readyz", f"/api/v1/namespaces/{NAMESPACE}")
            return all(self.client.get(path).is_success for path in paths)

    def create(self, manifest, **params):
        version = manifest["apiVersion"]
        group = f"/apis/{version}" if "/" in version else f"/api/{version}"
        path = f"{group}/namespaces/{NAMESPACE}/{manifest['kind'].lower()}s"
        reply = self.client.post(
            path, json=manifest, params={"fieldValidation": "Strict", **params}
        )
        assert reply.status_code == 201, reply.text

    def jobs(self):
        return self.client.get(JOBS).json()["items"]

    def write_kubeconfig(self, path, account):
        request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}}
        accounts = f"/api/v1/namespaces/{NAMESPACE}/serviceaccounts"
        token = self.client.post(f"{accounts}/{account}/token", json=request).json()["status"]
        server = {"server": self.url, "certificate-authority": str(self.folder / "authority.pem")}
        config = {
            "clusters": [{"name": "ours", "cluster": server}],
            "users": [{"name": "ours", "user": {"token": token["token"]}}],
            "contexts": [{"name": "ours", "context": {"cluster": "ours", "user": "ours"}}],
            "current-context": "ours",
        }
        path.write_text(yaml.safe_dump(config))


@contextmanager
def running_api():
    with ExitStack() as stack:
        root = Path(stack.enter_context(TemporaryDirectory(prefix="kubernetes-")))
        etcd = stack.enter_context(Etcd(root / "etcd"))
        api = stack.enter_context(ApiServer(root / "api", etcd))
        api.wait_until_ready()
        yield api


class Node:
    """Runs each job's command in a folder of its own, with only the variables of its manifest."""

    def __init__(self, api, folder, secrets):
        self._api, self.folder, self._secrets = api, folder, secrets
        self.pods = {}
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._thread.join()
        for pod in self.pods.values():
            pod.kill()
            pod.wait()

    def _watch(self):
        while not self._stopping.wait(0.5):
            jobs = {job["metadata"]["name"]: job for job in self._api.jobs()}
            for name in self.pods.keys() - jobs.keys():
                self.pods[name].terminate()
            for name, job in jobs.items():
                if name not in self.pods:
                    self.pods[name] = self._start(name, job["spec"]["template"]["spec"])
                elif (status := self.pods[name].poll()) is not None and not job["status"]:
                    self._api.client.patch(
                        f"{JOBS}/{name}/status",
                        json={"status": {"failed" if status else "succeeded": 1}},
                        headers={"Content-Type": "application/merge-patch+json"},
                    )

    def _start(self, name, pod):
        [container] = pod["containers"]
        (folder := self.folder / name).mkdir(parents=True)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = {"PATH": path, "HOME": str(folder), "TMPDIR": str(folder)}
        for source in container.get("envFrom", []):
            variables |= self._secrets[source["secretRef"]["name"]]
        variables |= {each["name"]: each["value"] for each in container["env"]}
        return subprocess.Popen(container["command"] + container["args"], cwd=folder, env=variables)
