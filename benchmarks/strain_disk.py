"""A disk that fills during a run: `python -m benchmarks.strain_disk`, as root on Linux."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.strain_faults import METHOD, report, scenarios

_DISK_MB = 64


@contextmanager
def small_disk(folder):
    folder.mkdir()
    try:
        command = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_MB}m", "strain", folder]
        subprocess.run(command, check=True, capture_output=True, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        why = getattr(error, "stderr", str(error)).strip()
        raise SystemExit(
            f"Not run: this trial must mount a tmpfs, as root on Linux. {why}"
        ) from None
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def fill(path):
    with suppress(OSError), path.open("wb", buffering=0) as file:
        while file.write(bytes(2**20)):
            pass


def trial(scenario, disk, stage):
    """Take all the free space as a stage starts, and give it back once the run has ended."""
    home, ballast = scenario.prepare(disk / "home"), disk / "ballast"
    command = scenario.run(home)
    scenario.wait_for(command, stage)
    fill(ballast)
    status, errors = command.finish()
    ballast.unlink()
    faults = scenario.broken_parts(home)
    last_words = errors.rpartition("Error: ")[2].strip()
    is_clear = "Traceback" not in errors and ("full" in last_words or "No space" in last_words)
    if status and not (status == 1 and is_clear):
        faults.append(f"exit status {status} with no clear message: {errors.strip()[-1500:]}")
    faults += scenario.rerun_faults(home)
    shutil.rmtree(home)
    return report(f"A {scenario.name} run, full from {stage} (exit status {status})", faults)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"Method: the data folder is on a tmpfs, which is filled as each stage starts. {METHOD}")
    print(
        "Target: an error that names the disk, whole leads, and an equal rerun once space is free."
    )
    with (
        tempfile.TemporaryDirectory() as name,
        small_disk(Path(name, "disk")) as disk,
        scenarios(Path(name)) as (first, later),
    ):
        opening = list(first.undisturbed.stages)[:3]
        moments = [(first, stage) for stage in opening]
        moments += [(later, stage) for stage in later.undisturbed.stages]
        passed = sum(trial(scenario, disk, stage) for scenario, stage in moments)
    print(f"Passed: {passed} of {len(moments)}.")
    return 0 if passed == len(moments) else 1


if __name__ == "__main__":
    sys.exit(main())
