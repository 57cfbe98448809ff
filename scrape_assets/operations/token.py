"""The API's bearer token."""

import os
import secrets
from pathlib import Path

from scrape_assets.core.errors import StoreError, os_errors
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, revealed


def token_path(home: Home) -> Path:
    return home.root / "token"


def stored_token(home: Home) -> str:
    """The generated token, or "" if there is none yet."""
    try:
        return token_path(home).read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return ""
    except (OSError, UnicodeError) as error:
        raise StoreError(f"cannot read {token_path(home)}: delete it to get a new one") from error


def api_token(settings: Settings) -> str:
    """The token that is set, or else one generated once and readable only by this user."""
    if given := revealed(settings.token).strip():
        return given
    home = Home(settings.home)
    path = token_path(home)
    with home.lock("token"), os_errors(StoreError, f"cannot write {path}"):
        if not stored_token(home):
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
            with os.fdopen(os.open(path, flags, 0o600), "w") as file:
                file.write(secrets.token_urlsafe(32))
        path.chmod(0o600)
    return stored_token(home)
