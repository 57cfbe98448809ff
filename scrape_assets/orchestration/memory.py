"""Gives a finished step's memory back before the next step loads its inputs."""

import ctypes
import gc
import sys

import psutil

# A collection takes a noticeable share of a small run.
_WORTH_RELEASING_BYTES = 500_000_000


def release_memory() -> None:
    if psutil.Process().memory_info().rss < _WORTH_RELEASING_BYTES:
        return
    # Dagster holds a step's frames in reference cycles.
    gc.collect()
    # glibc keeps what DuckDB and Python have freed, where polars' own allocator cannot use it.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
