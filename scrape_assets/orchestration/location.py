"""The code location of `ui`, loaded into the process that serves it.

Dagster's own code server would run any code that it is sent, and on Windows it listens on a port
that every user of the machine can reach.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import dagster as dg
from dagster._core.remote_origin import CodeLocationOrigin, InProcessCodeLocationOrigin
from dagster._core.remote_representation.code_location import InProcessCodeLocation
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from dagster._core.workspace.load_target import WorkspaceLoadTarget

from scrape_assets.operations.dagster_names import LOCATION


class _Location(InProcessCodeLocation):
    is_reload_supported = True


class _Origin(CodeLocationOrigin):
    """Unlike Dagster's own for this process, it can be reloaded. Runs store Dagster's."""

    location_name = LOCATION
    loadable_target_origin = LoadableTargetOrigin(
        executable_path=sys.executable,
        module_name="scrape_assets.orchestration.definitions",
        attribute="current_definitions",
    )

    def get_display_metadata(self) -> Mapping[str, Any]:
        return {}

    def create_location(self, instance: dg.DagsterInstance) -> InProcessCodeLocation:
        stored = InProcessCodeLocationOrigin(self.loadable_target_origin, location_name=LOCATION)
        return _Location(stored, instance)

    reload_location = create_location


class InThisProcess(WorkspaceLoadTarget):
    def create_origins(self) -> Sequence[CodeLocationOrigin]:
        return [_Origin()]
