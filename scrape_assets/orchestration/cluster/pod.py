"""A pod's command. Its arguments are Dagster's command for one step."""

import runpy
import sys

from scrape_assets.core.settings import load_settings
from scrape_assets.orchestration.cluster.job import export_urls

if __name__ == "__main__":
    export_urls(load_settings())
    del sys.argv[1 : sys.argv.index("api")]
    runpy.run_module("dagster", run_name="__main__")
