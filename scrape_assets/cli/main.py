"""The entry point. Worker processes import it too, so it loads the commands only when called."""

import atexit
import errno
import gc
import io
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
    # Otherwise polars' allocator is slow to hand back what a large stage has freed.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "muzzy_decay_ms:0")
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a pipe or a file its code page, which lacks most of the world's letters.
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)

    from scrape_assets.cli.app import app
    from scrape_assets.cli.output import warn

    try:
        # Expanding them as a shell would changes the `%`, `$` and `*` of a query.
        app(prog_name="scrape-assets", windows_expand_args=False)
    except ScrapeAssetsError as error:
        warn(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        if not _is_broken_pipe(error):
            raise
        # The reader, such as `head`, has seen enough; the flush at exit must not complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_broken_pipe(error: OSError) -> bool:
    as_on_windows = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and as_on_windows)
