"""The three ways to authenticate: the token, the login link and the cookie."""

import hmac
import secrets
import time

SESSION_SECONDS = 30 * 24 * 3600


class Credentials:
    def __init__(self, token: str) -> None:
        self._token = token
        # The link is printed, and so may land in a service's journal: it dies with this process.
        self.login_key = secrets.token_urlsafe(24)
        # Browsers share cookies between a host's ports, where other data folders may be served.
        self.cookie_name = f"scrape_assets_{self._signed('cookie name')[:8]}"

    def is_bearer(self, authorization: str) -> bool:
        scheme, _, token = authorization.partition(" ")
        # Headers are read as Latin-1, so this gives back the bytes that were sent.
        sent = token.strip().encode("latin-1")
        return scheme.lower() == "bearer" and hmac.compare_digest(sent, self._token.encode())

    def is_login_key(self, key: str) -> bool:
        return _same(key, self.login_key)

    def new_session(self) -> str:
        """A cookie's value. It does not hold the token, and a new token ends it."""
        expires = str(int(time.time()) + SESSION_SECONDS)
        return f"{expires}.{self._signed(f'session until {expires}')}"

    def is_session(self, cookie: str) -> bool:
        expires, _, signature = cookie.partition(".")
        is_ours = _same(signature, self._signed(f"session until {expires}"))
        return is_ours and int(expires) > time.time()

    def _signed(self, text: str) -> str:
        return hmac.new(self._token.encode(), text.encode(), "sha256").hexdigest()


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
