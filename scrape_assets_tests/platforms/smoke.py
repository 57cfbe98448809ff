"""Uses the installed command as a new user would, on any system: `python smoke.py`.

It needs only the package's own dependencies, and talks only to loopback.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import httpx
import psutil

# -P: the installed package, not a clone in the current folder.
COMMAND = (sys.executable, "-P", "-m", "scrape_assets")
PATIENCE_SECONDS = 280
EMAILS = "SELECT email FROM exportable_leads WHERE email IS NOT NULL ORDER BY 1"
ON_WINDOWS = sys.platform == "win32"


def environment(home):
    others = {key: value for key, value in os.environ.items() if "SCRAPE_ASSETS_" not in key}
    return {**others, "SCRAPE_ASSETS_HOME": str(home), "SCRAPE_ASSETS_DNS_SERVERS": "127.0.0.1:9"}


def command(home, *arguments):
    print("scrape-assets", ascii(arguments), flush=True)
    ended = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(home),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE_SECONDS,
    )
    assert (ended.returncode, b"Traceback" in ended.stderr) == (0, False), ended.stderr
    return ended.stdout.decode()


def emails(home):
    return [row["email"] for row in json.loads(command(home, "sql", "--json", EMAILS))]


def wait_for(condition):
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < give_up_at, "gave up waiting"
        time.sleep(0.5)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def ui(home):
    """A client of its API. Asked to stop, it must end well and leave nothing running."""
    print("scrape-assets ui", flush=True)
    process = subprocess.Popen(
        [*COMMAND, "ui", "--port", "0", "--dagster-port", "0"],
        env=environment(home),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if ON_WINDOWS else 0,
    )
    try:
        url = process.stdout.readline().decode().removeprefix("Dashboard: ").partition("/api")[0]
        token = {"Authorization": f"Bearer {(home / 'token').read_text('ascii')}"}
        with httpx.Client(base_url=f"{url}/api", headers=token, trust_env=False, timeout=60) as api:
            yield api
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.CTRL_BREAK_EVENT if ON_WINDOWS else signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 0
        wait_for(lambda: not any(map(is_alive, family)))
    finally:
        process.kill()
        process.wait()


def use_commands(folder):
    """Gives the data folder that it restored."""
    first, demo, restored = folder / "data", folder / "data" / "demo", folder / "restored"
    command(first, "demo")
    with duckdb.connect(demo / "leads.duckdb", read_only=True) as session:
        command(first, "demo")
        forgotten, *others = (email for (email,) in session.sql(EMAILS).fetchall())
    assert emails(demo) == [forgotten, *others]
    assert "東京 100%% $$" in command(demo, "sql", "SELECT $$東京 100%% $$ || '$$'")

    for name in ("leads.xlsx", "leads.csv", "leads.csv"):
        command(demo, "export", "demo", "--to", folder / name)
    assert forgotten in (folder / "leads.csv").read_text("utf-8")
    command(demo, "forget", forgotten)
    assert forgotten not in (demo / "exports" / "demo" / "demo.csv").read_text("utf-8")

    (words := folder / "passphrase.txt").write_text("four plain little words\n")
    command(demo, "backup", folder / "backup.age", "--passphrase-file", words)
    command(restored, "restore", folder / "backup.age", "--passphrase-file", words)
    assert emails(restored) == emails(demo)
    assert forgotten not in emails(restored)
    return restored


def use_ui(home):
    with ui(home) as api:
        wait_for(lambda: api.get("/system").json()["dagster"]["daemon"] == "running")
        before = api.get("/campaigns/demo/runs").json()
        api.post("/campaigns/demo/start", json={"offline": True}).raise_for_status()

        def has_run():
            api.get("/campaigns/demo/leads").raise_for_status()
            runs = api.get("/campaigns/demo/runs").json()
            return len(runs) > len(before) and runs[0]["status"] != "running"

        wait_for(has_run)
        latest = api.get("/campaigns/demo/runs").json()[0]
        assert latest["status"] == "succeeded", latest


def main():
    with TemporaryDirectory(prefix="Zoë's leads ") as folder:
        home = use_commands(Path(folder))
        use_ui(home)
        command(home, "campaign", "delete", "demo", "--yes")
        assert emails(home) == []
    print("All is well.")


if __name__ == "__main__":
    main()
