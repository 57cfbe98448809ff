"""Sends a message to the user's chat, mail or webhook, through apprise."""

import hashlib
import logging
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from apprise import Apprise


@dataclass(frozen=True, slots=True)
class Target:
    key: str
    """Stands for the URL, which is a secret."""
    name: str
    _service: "Apprise"

    def send(self, title: str, body: str, kind: str = "warning") -> str | None:
        """What went wrong, or None if the message was taken."""
        if not len(self._service):
            return "is not an apprise URL"
        # Saying that it is text makes apprise escape it for a service that takes markup.
        taken = self._service.notify(body, title, notify_type=kind, body_format="text")
        return None if taken else "did not take the message"


def targets(urls: str) -> list[Target]:
    """A target for each of the apprise URLs, which are separated by white space."""
    from apprise import Apprise

    # Its warnings quote the URL.
    logging.getLogger("apprise").disabled = True
    return [
        Target(
            hashlib.sha256(url.encode()).hexdigest()[:16],
            f"URL {position} of SCRAPE_ASSETS_ALERT_URLS",
            Apprise(url),
        )
        for position, url in enumerate(urls.split(), start=1)
    ]
