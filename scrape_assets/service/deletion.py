"""Deleting a campaign."""

import time

from scrape_assets.core.errors import CopyHeldError, StoreError
from scrape_assets.core.files import remove, remove_folder
from scrape_assets.operations.export_jobs import ExportJobs
from scrape_assets.operations.runs import RunStatus
from scrape_assets.operations.store import Store
from scrape_assets.pipeline.erasure.in_warehouse import compact
from scrape_assets.pipeline.exports import ledger
from scrape_assets.pipeline.exports.files import exports_lock
from scrape_assets.pipeline.recipes.harvest_store import remove_harvest
from scrape_assets.service import controls
from scrape_assets.service.editing import loadable
from scrape_assets.service.uploads import remove_unused_uploads
from scrape_assets.warehouse.database import Session
from scrape_assets.warehouse.tables.privacy import AUDIT_LOG, SUPPRESSED_LISTINGS, SUPPRESSIONS

_STOP_SECONDS = 30
_KEPT = [table.name for table in (AUDIT_LOG, SUPPRESSIONS, SUPPRESSED_LISTINGS)]
# The marts are not declared among our tables, so ask the database.
_CAMPAIGN_COLUMNS = """
SELECT schema_name, table_name, column_name FROM duckdb_columns() JOIN duckdb_tables()
USING (database_name, schema_name, table_name)
WHERE database_name = current_database() AND table_name NOT IN ?::VARCHAR[]
AND column_name IN ('campaign', 'other_campaign')
"""


def delete_campaign(store: Store, slug: str) -> None:
    """Cancel its run, and remove all of it but its deliveries, opt-outs, audit and log."""
    campaign = loadable(store, slug)
    controls.stop(store, slug, RunStatus.CANCELLED)
    give_up_at = time.monotonic() + _STOP_SECONDS
    while store.campaigns.is_running(slug) and time.monotonic() < give_up_at:
        time.sleep(0.1)
    with store.campaigns.running(slug), store.home.lock("campaigns"), exports_lock(store.home):
        with store.warehouse.transaction() as session:
            ledger.set_aside(session, slug)
            _delete_rows(session, slug)
            session.audit(slug, "campaign_deleted")
        compact(store.warehouse)
        try:
            store.warehouse.publish()
            _delete_files_and_records(store, slug)
        except CopyHeldError as error:
            raise StoreError(f"{error}. Delete {slug} again to finish") from error
        except OSError as error:
            raise StoreError(
                f"cannot delete {error.filename}: {error.strerror}. Delete {slug} again to finish"
            ) from error
    remove_unused_uploads(store, of=campaign)
    store.log.write("campaign_deleted", "Deleted by the user", slug)


def _delete_files_and_records(store: Store, slug: str) -> None:
    if (store.home.root / "dagster").exists():
        from scrape_assets.orchestration.launcher import remove_partition

        remove_partition(store.home, slug)
    remove_folder(store.home.root / "exports" / slug)
    remove_harvest(store.home, slug)
    for records in (store.stopped_schedules, store.runs, store.alerts, ExportJobs(store.home)):
        records.remove(slug)
    # Last, so that a deletion which is cut short can be asked for again.
    remove(store.campaigns.path(slug))


def _delete_rows(session: Session, slug: str) -> None:
    for schema, table, column in session.query(_CAMPAIGN_COLUMNS, [_KEPT]).iter_rows():
        session.execute(f'DELETE FROM "{schema}"."{table}" WHERE {column} = ?', [slug])  # noqa: S608
    # A lead must not stay out of exports as the duplicate of one that is gone.
    session.execute(
        "UPDATE deduplicated_leads SET duplicate_of = NULL WHERE starts_with(duplicate_of, ?)",
        [f"campaign:{slug}/"],
    )
