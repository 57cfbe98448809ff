"""How long `scrape-assets --help` takes: `python -m benchmarks.start_up`."""

import subprocess
import sys
import time
from statistics import median

RUNS = 20


def seconds():
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "scrape_assets", "--help"], check=True, stdout=subprocess.DEVNULL
    )
    return time.perf_counter() - started


if __name__ == "__main__":
    print(f"{median(seconds() for _ in range(RUNS)):.2f} s, the median of {RUNS}")
