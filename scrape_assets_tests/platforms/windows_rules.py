"""Imposes on Linux what Windows forbids or lacks, in a test and in the processes that it starts."""

import errno
import os
import signal
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

TEST_PROCESS = "WINDOWS_RULES_UNDER"
IN_CHILDREN = Path(__file__).with_name("in_children")
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
_NEW_PROCESS_GROUP, _NO_WINDOW = 0x200, 0x8000000
# A flag that means nothing for a file, and so can mark a handle.
_OLDER = os.O_NONBLOCK
_MISSING = {
    signal: ("pthread_kill", "SIGHUP"),
    os: ("sched_getaffinity", "killpg", "setsid", "geteuid"),
}


def impose(set_attribute=setattr, remove_attribute=delattr):
    for name in ("replace", "rename"):
        set_attribute(os, name, _moving(getattr(os, name)))
    for name in ("unlink", "remove"):
        set_attribute(os, name, _deleting(getattr(os, name)))
    if hasattr(os, "process_cpu_count"):
        # On Linux it calls sched_getaffinity.
        set_attribute(os, "process_cpu_count", os.cpu_count)
    for module, names in _MISSING.items():
        for name in names:
            remove_attribute(module, name)
    set_attribute(subprocess, "CREATE_NEW_PROCESS_GROUP", _NEW_PROCESS_GROUP)
    set_attribute(subprocess, "CREATE_NO_WINDOW", _NO_WINDOW)
    set_attribute(subprocess.Popen, "__init__", _starting(subprocess.Popen.__init__))
    set_attribute(subprocess.Popen, "terminate", subprocess.Popen.kill)
    set_attribute(psutil.Process, "terminate", psutil.Process.kill)


def open_in_older_duckdb(path):
    """Before 1.5, DuckDB kept a file in its place as other programs do."""
    return os.fdopen(os.open(path, os.O_RDONLY | _OLDER), "rb")


def _moving(move):
    def checked(source, target, **folders):
        old, new = _whole(source), _whole(target)
        if any(not shares or path != old for path, shares in _handles(old)):
            raise _refusal(_SHARING_VIOLATION, source)
        # However an open file is shared, nothing can be renamed over it.
        if old != new and (_is_read_only(new) or _handles(new)):
            raise _refusal(_ACCESS_DENIED, source)
        return move(source, target, **folders)

    return checked


def _deleting(delete):
    def checked(path, *, dir_fd=None):
        whole = _whole(path, dir_fd)
        if not all(shares for _, shares in _handles(whole)):
            raise _refusal(_SHARING_VIOLATION, path)
        if _is_read_only(whole):
            raise _refusal(_ACCESS_DENIED, path)
        return delete(path, dir_fd=dir_fd)

    return checked


def _starting(start):
    def checked(self, *given, creationflags=0, start_new_session=False, umask=-1, **options):
        """Windows ignores the last two, and sends Ctrl-C to a child without a group of its own."""
        start(self, *given, start_new_session=bool(creationflags & _NEW_PROCESS_GROUP), **options)

    return checked


def _whole(path, dir_fd=None):
    folder = Path.cwd() if dir_fd is None else Path(f"/proc/self/fd/{dir_fd}")
    path = folder / os.fsdecode(path)
    return path.parent.resolve() / path.name


def _is_read_only(path):
    return path.is_file() and not path.stat().st_mode & stat.S_IWUSR


def _handles(path):
    """Each open file at or under `path`, and whether its holder lets it be renamed or deleted."""
    found = []
    if path.exists():
        # A process may outlive its test.
        with suppress(psutil.NoSuchProcess):
            test = psutil.Process(int(os.environ[TEST_PROCESS]))
            for process in (test, *test.children(recursive=True)):
                found += _handles_of(process.pid, path)
    return found


def _handles_of(pid, path):
    with suppress(OSError):
        for link in list(Path(f"/proc/{pid}/fd").iterdir()):
            with suppress(OSError):
                if (file := link.readlink()).is_relative_to(path) and file.is_file():
                    about = Path(f"/proc/{pid}/fdinfo/{link.name}").read_text().split()
                    flags = int(about[about.index("flags:") + 1], 8)
                    # Only DuckDB's readers do.
                    yield file, ".duckdb" in file.name and not flags & (os.O_ACCMODE | _OLDER)


def _refusal(code, path):
    reason = "Access is denied" if code == _ACCESS_DENIED else "Sharing violation"
    error = PermissionError(errno.EACCES, reason, os.fspath(path))
    error.winerror = code
    return error
