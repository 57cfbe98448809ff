"""The job of one round: a dynamically mapped step for each shard."""

import os
from collections.abc import Iterator

import dagster as dg

from scrape_assets.core.settings import Settings, load_settings, revealed
from scrape_assets.pipeline.cluster.registry import Round
from scrape_assets.pipeline.cluster.shard import work_shard

# Run config and the broker's messages name these variables, and never hold their values.
REDIS_URL = {"env": "DAGSTER_SHARDS_REDIS_URL"}
POSTGRES_URL = {"env": "DAGSTER_SHARDS_POSTGRES_URL"}


def export_urls(settings: Settings) -> None:
    """Dagster reads only the environment, and the settings may have come from `.env`."""
    os.environ[REDIS_URL["env"]] = revealed(settings.redis_url)
    # SQLAlchemy's default driver is not the one that dagster-postgres installs.
    with_driver = revealed(settings.postgres_url).replace("://", "+psycopg2://", 1)
    os.environ[POSTGRES_URL["env"]] = with_driver


class RoundResource(dg.ConfigurableResource):  # type: ignore[type-arg]
    owner: str
    id: str
    shards: int


class ShardNumbers(dg.IOManager):
    """Gives each step its shard number from its mapping key, so nothing is stored."""

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        pass

    def load_input(self, context: dg.InputContext) -> int:
        assert context.upstream_output  # noqa: S101
        return int(str(context.upstream_output.mapping_key))


@dg.op(out=dg.DynamicOut(int))
def shard_numbers(this_round: RoundResource) -> Iterator[dg.DynamicOutput[int]]:
    for number in range(this_round.shards):
        yield dg.DynamicOutput(number, mapping_key=str(number))


@dg.op
def shard(context: dg.OpExecutionContext, this_round: RoundResource, number: int) -> None:
    """Crawls or extracts the sites of one order in the bucket."""
    sites = work_shard(load_settings(), Round(this_round.owner, this_round.id), number)
    context.add_output_metadata({"sites": sites})


@dg.graph(name="shards")
def _graph() -> None:
    """Launched by a campaign's run, which puts the orders in the bucket and loads the results."""
    shard_numbers().map(shard)


def shards_on(executor: dg.ExecutorDefinition) -> dg.JobDefinition:
    resources = {
        "this_round": RoundResource.configure_at_launch(),
        "io_manager": dg.IOManagerDefinition.hardcoded_io_manager(ShardNumbers()),
    }
    return _graph.to_job(executor_def=executor, resource_defs=resources)
