"""The entry point. Worker processes import it too, so it loads the commands only when called."""

import atexit
import gc
import os
import sys

from scrape_assets.core.errors import InputError, ScrapeAssetsError


def main() -> None:
    # The libraries create lasting objects by the hundred thousand, which the collector's default
    # pace rescans again and again as they load, and once more at exit.
    gc.set_threshold(50_000, 10, 10)
    atexit.register(gc.freeze)
    # Looking for them reads every installed package's metadata, here and in each worker.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")

    from scrape_assets.cli.app import app
    from scrape_assets.cli.output import warn

    try:
        app(prog_name="scrape-assets")
    except ScrapeAssetsError as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; the flush at exit must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
