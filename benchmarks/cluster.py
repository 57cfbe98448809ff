"""What a site costs each part of a cluster, and the sizing table that follows from it.

Runs `benchmarks.crawl`'s web (robots.txt and four 60 KB pages a site, over HTTPS) through real
PostgreSQL, Redis, SeaweedFS and two workers, at two sizes. The difference, divided by the
difference in sites, leaves out start-up. Needs Linux, the `bench` and `dev` extras, and the servers
of `make test-cluster`.

    python -m benchmarks.cluster
"""

import argparse
import os

import psutil

from benchmarks.crawl import serving
from scrape_assets_tests.cluster.servers import running_cluster

CAMPAIGN_SIZES = (10_000, 1_000_000, 10_000_000)


def cpu_seconds(*servers):
    leaders = [psutil.Process(server.process.pid) for server in servers]
    family = [each for leader in leaders for each in (leader, *leader.children(recursive=True))]
    return sum(sum(each.cpu_times()[:4]) for each in family)


def folder_bytes(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def measure(bench, cluster, sites):
    """CPU seconds by part, and bytes by place, for one whole run."""
    parts = {
        "workers": cluster.workers,
        "Redis": [cluster.redis],
        "S3": [cluster.s3],
        "PostgreSQL": [cluster.postgres],
    }
    before = {name: cpu_seconds(*servers) for name, servers in parts.items()}
    uploaded, earlier_runs = folder_bytes(cluster.s3.folder), set(bench.folder.iterdir())
    cpu = {"coordinator": bench.ours("https", sites, cluster.settings).cpu_seconds}
    cpu |= {name: cpu_seconds(*servers) - before[name] for name, servers in parts.items()}
    [run_folder] = set(bench.folder.iterdir()) - earlier_runs
    # SeaweedFS only appends, so its growth is all that was put in the bucket.
    size = {
        "bucket": folder_bytes(cluster.s3.folder) - uploaded,
        "data folder": folder_bytes(run_folder / "home"),
    }
    return cpu, size


def show(cpu, size):
    if cpu["coordinator"] <= 0:
        print("\nThe coordinator's cost is lost in the noise: use sizes further apart.")
    print("\nA site costs:")
    for name, seconds in cpu.items():
        print(f"  {name:12} {seconds * 1000:6.1f} ms of CPU")
    for name, count in size.items():
        print(f"  {name:12} {count / 1000:6.1f} KB")
    print(f"\nOne coordinator keeps {cpu['workers'] / cpu['coordinator']:.1f} worker cores busy.\n")
    print(f"{'sites':24}", *(f"{sites:12,}" for sites in CAMPAIGN_SIZES))
    for unit, divisor, costs in (("CPU minutes", 60, cpu), ("GB", 1e9, size)):
        for name, cost in costs.items():
            figures = (f"{sites * cost / divisor:12,.1f}" for sites in CAMPAIGN_SIZES)
            print(f"{f'{name}, {unit}':24}", *figures)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sites", type=int, nargs=2, default=(1000, 5000), metavar="COUNT")
    few, many = parser.parse_args().sites
    print(__doc__.split("\n\n")[1], f"\nCores: {os.cpu_count()}, shared by all of them.\n")
    with serving(many) as bench:
        os.environ["SSL_CERT_FILE"] = str(bench.folder / "authority.pem")
        network = {
            "SCRAPE_ASSETS_DNS_SERVERS": f"127.0.0.1:{bench.ports['dns']}",
            "SCRAPE_ASSETS_ALLOW_NETWORKS": "127.0.0.0/8",
        }
        with running_cluster(network, workers=2) as cluster:
            for server in cluster.servers:
                server.wait_until_ready()
            # The first run also pays for the workers' imports and for creating Dagster's tables.
            _, small, large = (measure(bench, cluster, sites) for sites in (1, few, many))
    show(
        *(
            {name: (more[name] - less[name]) / (many - few) for name in more}
            for less, more in zip(small, large, strict=True)
        )
    )


if __name__ == "__main__":
    main()
