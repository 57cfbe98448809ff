"""Starting and stopping this package's own processes, on any system."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import Any, BinaryIO

import psutil

# Windows has no sessions: a group keeps Ctrl-C away, and a hidden console the terminal's closing.
_WINDOWS_FLAGS = ("CREATE_NEW_PROCESS_GROUP", "CREATE_NO_WINDOW")


def start_module(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module as a program, apart from the terminal. `options` are those of Popen."""
    return subprocess.Popen(  # noqa: S603
        # -P: a file in the user's folder must not stand in for a module.
        [sys.executable, "-P", "-m", module, *arguments],
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in _WINDOWS_FLAGS),
        **options,
    )


def take_input() -> BinaryIO:
    """Standard input, for the caller alone. It ends when the parent does, however that ends.

    On Windows, while one thread waits on a pipe, any library or child that inspects it hangs.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def stop_tree(process: subprocess.Popen[bytes], seconds: float) -> None:
    """End a process and all that it started. They get `seconds` to tidy up, but not on Windows."""
    family = []
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        family = [parent, *parent.children(recursive=True)]
    for member in family:
        # Windows denies access to a process that is ending already.
        with suppress(psutil.Error):
            member.terminate()
    for member in psutil.wait_procs(family, timeout=seconds)[1]:
        with suppress(psutil.Error):
            member.kill()
    process.communicate()
