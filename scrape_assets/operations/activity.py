"""The one answer to whether a campaign is running: its queued runs, and the run that has begun.

A record counts only while its process lives, which `refresh` checks.
"""

from scrape_assets.core.home import Home
from scrape_assets.operations.run_queue import Launcher, QueuedRun, QueueState, RunQueue
from scrape_assets.operations.runs import RunRecord, RunStatus, RunStore


class Activity:
    def __init__(self, home: Home) -> None:
        self.queue, self.runs = RunQueue(home), RunStore(home)

    def refresh(self) -> None:
        """Mark as interrupted whatever has lost its process."""
        self.runs.mark_dead_runs()
        for entry in self.queue.entries():
            if entry.pid is not None and entry.process is None:
                self.withdraw(entry, RunStatus.INTERRUPTED)
                self.queue.remove(entry.run_id)

    def is_active(self, slug: str) -> bool:
        self.refresh()
        # The queue first: a run that leaves it between the two readings is then in the second.
        return bool(self.queue.wanted(slug) or self.runs.going(slug))

    def withdraw(
        self, entry: QueuedRun, status: RunStatus, error: str | None = None
    ) -> RunRecord | None:
        """Take back a run that has not begun. It is recorded, unless the campaign has another."""
        with self.queue.lock():
            wanted = [each.run_id for each in self.queue.wanted(entry.campaign)]
            if entry.launcher == Launcher.UI:
                self.queue.remove(entry.run_id)
            self.queue.mark(entry.run_id, QueueState.WITHDRAWN)
            going = self.runs.going(entry.campaign)
            if wanted != [entry.run_id] or (going and not going.stop_as):
                return None
            return self.runs.add_unstarted(
                entry.run_id, entry.campaign, entry.options, status, error
            )

    def take_slot(self, run_id: str, slots: int) -> bool:
        """Whether a detached run may start: there is room, and it has waited longest."""
        with self.queue.lock():
            self.refresh()
            wanted = self.queue.wanted()
            busy = {each.campaign for each in wanted if each.state == QueueState.STARTING}
            busy |= {each.campaign for each in self.runs.all_going()}
            ready = [
                each.run_id
                for each in wanted
                if each.launcher == Launcher.DETACHED and each.campaign not in busy
            ]
            if run_id in ready[: max(slots - len(busy), 0)]:
                self.queue.mark(run_id, QueueState.STARTING)
            entry = self.queue.get(run_id)
            return entry is not None and entry.state == QueueState.STARTING
