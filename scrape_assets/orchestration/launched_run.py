"""The process of a run that `ui` has taken from Dagster's queue. It is given the run's id."""

import sys
from contextlib import suppress

import dagster as dg
from dagster._grpc.impl import core_execute_run
from dagster._utils.hosted_user_process import recon_job_from_origin
from dagster._utils.interrupts import capture_interrupts

from scrape_assets.core.home import Home
from scrape_assets.core.settings import load_settings
from scrape_assets.orchestration.instance import open_instance


def execute(run_id: str) -> None:
    """Dagster's command for this would let a `.env` file override the environment."""
    with capture_interrupts(), open_instance(Home(load_settings().home)) as instance:
        run = instance.get_run_by_id(run_id)
        if run and run.job_code_origin:
            job = recon_job_from_origin(run.job_code_origin)
            with suppress(KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
                for _ in core_execute_run(job, run, instance, inject_env_vars=False):
                    pass


if __name__ == "__main__":
    execute(sys.argv[1])
