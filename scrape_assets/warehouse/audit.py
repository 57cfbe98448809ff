"""The append-only record of exports, erasures and campaign changes."""

import json
from datetime import UTC, datetime

from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.privacy import AUDIT_LOG


def record(session: Session, campaign: str | None, action: str, **details: object) -> None:
    """Note an action. `details` must hold no contact, since erasure never rewrites the audit."""
    row = {
        "action": action,
        "details": json.dumps(details, default=str),
        "happened_at": datetime.now(UTC),
    }
    session.append(AUDIT_LOG, campaign, AUDIT_LOG.frame([row]))
