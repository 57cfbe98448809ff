"""Real PostgreSQL, Redis, an S3 server and workers, all on loopback and behind passwords."""

import json
import os
import random
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psycopg2
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from botocore.session import Session

from scrape_assets_tests.conftest import wait_for

LOOPBACK = "127.0.0.1"
PASSWORD = "wren-4417-secret"
BUCKET = "shards"
# Below the ports that the system hands out, one of which a client might take during a restart.
_ports = iter(random.sample(range(20_000, 30_000), 1000))


def free_port():
    for port in _ports:
        with socket.socket() as probe, suppress(OSError):
            probe.bind((LOOPBACK, port))
            return port
    raise AssertionError("no port is free")


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, debian)]))
    assert path, f"{name} is not on PATH: see docs/architecture.md"
    return path


class Server:
    """A process group with a folder of its own."""

    stop_signal = signal.SIGKILL

    def __init__(self, folder):
        self.folder, self.log, self.process = folder, folder.with_suffix(".log"), None
        folder.mkdir()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.process.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(20)
        self.kill()

    def launch(self, *command, **options):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **options,
            )

    def wait_until_ready(self):
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, self.log.read_text()

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        if self.process:
            self.signal(signal.SIGKILL)
            self.process.wait()


class Postgres(Server):
    stop_signal = signal.SIGQUIT

    def start(self):
        port = free_port()
        self.url = f"postgresql://dagster:{PASSWORD}@{LOOPBACK}:{port}/postgres"
        (self.folder / "password").write_text(PASSWORD)
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        if user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, user)
        options = ["-Udagster", "--pwfile=password", "--auth=md5", "-EUTF8", "--no-locale", "-N"]
        self.launch(program("initdb"), *options, "data", user=user)
        assert self.process.wait() == 0, self.log.read_text()
        self.launch(
            program("postgres"), "-Ddata", "-F", "-h", LOOPBACK, "-p", port, "-k", "", user=user
        )

    def is_ready(self):
        with suppress(psycopg2.OperationalError):
            return self.rows("SELECT 1")

    def rows(self, query):
        connection = psycopg2.connect(self.url)
        try:
            cursor = connection.cursor()
            cursor.execute(query)
            return cursor.fetchall()
        finally:
            connection.close()


class Redis(Server):
    """Saves nothing, so a restart loses the queue too."""

    def __init__(self, folder):
        super().__init__(folder)
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@{LOOPBACK}:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        options = ["--bind", LOOPBACK, "--port", self.port, "--requirepass", PASSWORD]
        self.launch(program("redis-server"), *options, "--save", "")

    def is_ready(self):
        with suppress(redis.RedisError):
            return self.client.ping()

    def queued(self):
        lists = list(self.client.scan_iter("dagster*", _type="list"))
        return [message for key in lists for message in self.client.lrange(key, 0, -1)]


class S3(Server):
    def start(self):
        port = free_port()
        self.url = f"http://{LOOPBACK}:{port}/{BUCKET}/ours"
        keys = [{"accessKey": "tests", "secretKey": PASSWORD}]
        identity = {"name": "tests", "credentials": keys, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = ("master.port", "volume.port", "filer.port")
        options = {
            **{name: free_port() for name in ports},
            **{f"{name}.grpc": free_port() for name in (*ports, "s3.port")},
            "s3.port": port,
            "s3.port.iceberg": 0,
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "filer.localSocket": "filer.sock",
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "dir": ".",
            "master.peers": "none",
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 256,
            "volume.max": 32,
            "volume.minFreeSpace": "10MiB",
        }
        flags = [f"-{name}={value}" for name, value in options.items()]
        self.launch(program("weed"), "-logtostderr", "server", "-s3", *flags)
        self.client = Session().create_client(
            "s3",
            endpoint_url=f"http://{LOOPBACK}:{port}",
            region_name="us-east-1",
            aws_access_key_id="tests",
            aws_secret_access_key=PASSWORD,
            config=Config(retries={"total_max_attempts": 1}, defaults_mode="legacy"),
        )

    def is_ready(self):
        with suppress(BotoCoreError, ClientError):
            self.client.create_bucket(Bucket=BUCKET)
        with suppress(BotoCoreError, ClientError):
            return self.client.put_object(Bucket=BUCKET, Key="theirs", Body=b"not ours to delete")

    def names(self):
        """Everything in the bucket but another program's file, which has to be there still."""
        names = [each["Key"] for each in self.client.list_objects_v2(Bucket=BUCKET)["Contents"]]
        names.remove("theirs")
        return names

    def read(self, name):
        return self.client.get_object(Bucket=BUCKET, Key=name)["Body"].read()


class Worker(Server):
    """Its settings are in a `.env` file, and its data and temporary folders are in its own."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder, settings):
        super().__init__(folder)
        self.alive_file = folder / "alive"
        own = {"SCRAPE_ASSETS_HOME": folder / "home", "SCRAPE_ASSETS_WORKERS": 1}
        lines = (f"{name}={value}\n" for name, value in (settings | own).items())
        (folder / ".env").write_text("".join(lines))

    def start(self):
        self.alive_file.unlink(missing_ok=True)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SCRAPE_ASSETS_")}
        measured = ["-m", "coverage", "run"] if "COVERAGE_RCFILE" in os.environ else []
        command = ["-m", "scrape_assets", "worker", "--alive-file", self.alive_file]
        self.launch(
            sys.executable, *measured, *command, env=inherited | {"TMPDIR": str(self.folder)}
        )

    def is_ready(self):
        return self.alive_file.exists()


@contextmanager
def running_cluster(worker_settings, *, workers):
    """Starts every server without waiting for any."""
    with ExitStack() as stack:
        # Not pytest's folder, which PostgreSQL's user could not enter.
        root = Path(stack.enter_context(TemporaryDirectory(prefix="cluster-")))
        root.chmod(0o755)
        s3, postgres, broker = (
            stack.enter_context(kind(root / kind.__name__)) for kind in (S3, Postgres, Redis)
        )
        settings = {
            "SCRAPE_ASSETS_CLUSTER": "celery",
            "SCRAPE_ASSETS_REDIS_URL": broker.url,
            "SCRAPE_ASSETS_POSTGRES_URL": postgres.url,
            "SCRAPE_ASSETS_S3_URL": s3.url,
            "SCRAPE_ASSETS_S3_ACCESS_KEY": "tests",
            "SCRAPE_ASSETS_S3_SECRET_KEY": PASSWORD,
        }
        started = [
            stack.enter_context(Worker(root / f"worker{number}", settings | worker_settings))
            for number in range(workers)
        ]
        yield SimpleNamespace(
            s3=s3,
            postgres=postgres,
            redis=broker,
            workers=started,
            servers=[s3, postgres, broker, *started],
            settings=settings,
        )
