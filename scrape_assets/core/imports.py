"""Keeps the garbage collector away from large imports."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """For a block that imports. What it creates lasts, so scanning that would free nothing."""
    modules, was_enabled = len(sys.modules), gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # Not on every call: a process that runs many campaigns would keep the garbage of each.
        if len(sys.modules) > modules:
            gc.freeze()
        if was_enabled:
            gc.enable()
