"""A backup's passphrase, which is never an argument: other users can see those."""

import io
import sys
from pathlib import Path

import typer

from scrape_assets.core.errors import InputError
from scrape_assets.core.files import read_at_most

_LONGEST_FILE = 4096


def passphrase_from(file: Path | None, *, confirm: bool) -> str:
    """The one line of `file`, or else what the user types."""
    if file:
        return _only_line(file.expanduser())
    if not sys.stdin.isatty():
        raise InputError("there is no terminal to ask for the passphrase: give --passphrase-file")
    return str(typer.prompt("Passphrase", hide_input=True, confirmation_prompt=confirm, err=True))


def _only_line(file: Path) -> str:
    from scrape_assets.core.encoding import detect_encoding

    data = read_at_most(file, _LONGEST_FILE, "passphrase file")
    try:
        # A guessed code page would give a passphrase that the user cannot type.
        text = data.decode(detect_encoding(io.BytesIO(data), ()) or "utf-8")
    except UnicodeDecodeError:
        raise InputError(f"save {file} as UTF-8") from None
    lines = [line.strip() for line in text.removeprefix("\ufeff").splitlines() if line.strip()]
    if len(lines) != 1 or not lines[0].isprintable():
        raise InputError(f"{file} must hold the passphrase on one line, and nothing else")
    return lines[0]
