"""Runs the command at a terminal, and types a passphrase at its prompts."""

import os
import pty
import subprocess
import sys
import termios

from scrape_assets_tests.conftest import wait_for

WORDS = "grüne Pferde essen 4 Äpfel"


def typed(times, *arguments, **options):
    """What the terminal shows."""
    keys, terminal = pty.openpty()
    command = [sys.executable, "-m", "scrape_assets", *arguments]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(command, start_new_session=True, **streams, **options)
    try:
        shown = b""
        for prompts in range(1, times + 1):
            while shown.count(b":") < prompts:
                shown += os.read(keys, 1000)
            # What is typed before the echo goes off is dropped.
            wait_for(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO)
            os.write(keys, f"{WORDS}\n".encode())
        process.wait(timeout=120)
        shown += os.read(keys, 10_000)
    finally:
        process.kill()
        os.close(keys)
        os.close(terminal)
    assert process.returncode == 0, shown
    return shown.decode()
