"""Stores a checked partition with its score, its quarantine and what it was built from."""

import json
from dataclasses import asdict
from datetime import UTC, datetime

from scrape_assets.pipeline.quality.check import CheckedPartition
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.exports import LEAD_EXPORTS
from scrape_assets.warehouse.tables.quality import (
    PARTITION_BUILDS,
    QUALITY_SCORES,
    QUARANTINED_ROWS,
)


def latest_builds(session: Session, campaign: str) -> dict[str, str]:
    """The run that last built each of the campaign's assets."""
    sql = (
        "SELECT asset, arg_max(run_id, built_at) FROM partition_builds"
        " WHERE campaign = ? GROUP BY asset"
    )
    return dict(session.query(sql, [campaign]).iter_rows())


def record_partition(session: Session, partition: CheckedPartition) -> None:
    run, now = partition.run, datetime.now(UTC)
    campaign = run.campaign.name
    for table, rows in partition.frames.items():
        session.write(table, campaign, rows)

    for table, rejected in partition.rejected.items():
        sql = "DELETE FROM quarantined_rows WHERE campaign = ? AND asset = ?"
        session.execute(sql, [campaign, table.name])
        quarantined = QUARANTINED_ROWS.frame(
            {
                "run_id": run.run_id,
                "asset": table.name,
                "line": row.line,
                "reason": row.reason,
                "content": _json(dict(row.content)),
            }
            for row in rejected
        )
        session.append(QUARANTINED_ROWS, campaign, quarantined)

    identity = {"run_id": run.run_id, "asset": partition.table.name}
    score = {
        "score": partition.score,
        "parts": _json(partition.parts),
        "passed": partition.passed,
        "row_count": partition.row_count,
        "quarantined_count": partition.quarantined_count,
        "checked_at": now,
    }
    session.append(QUALITY_SCORES, campaign, QUALITY_SCORES.frame([identity | score]))

    built_by = latest_builds(session, campaign)
    build = {
        "inputs": _json({name: built_by.get(name) for name in partition.inputs}),
        "config": _json({**run.campaign.model_dump(mode="json"), **asdict(run.options)}),
        "report": _json(dict(partition.report)),
        "built_at": now,
    }
    session.append(PARTITION_BUILDS, campaign, PARTITION_BUILDS.frame([identity | build]))
    # The file may be published, by anyone, before the marts are built again.
    if partition.table is not LEAD_EXPORTS and session.has_table("campaign_funnel"):
        sql = "UPDATE campaign_funnel SET stages_agree = false WHERE campaign = ?"
        session.execute(sql, [campaign])


def _json(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)
