"""`dagster dev`, ending when its stdin closes, so that it cannot outlive even a killed parent."""

import os
import signal
import sys
import threading

from dagster._cli import main


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGINT)


if __name__ == "__main__":
    # A shell starts background jobs with this signal ignored, and children inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    main()  # type: ignore[no-untyped-call]
