"""The settings and the stores of their data folder, which service functions take."""

from dataclasses import dataclass, field
from functools import cached_property

from scrape_assets.core.campaign.store import Campaigns
from scrape_assets.core.home import Home
from scrape_assets.core.settings import Settings, load_settings
from scrape_assets.operations.activity import Activity
from scrape_assets.operations.alerts.store import AlertStore
from scrape_assets.operations.logs import Log
from scrape_assets.operations.run_queue import RunQueue
from scrape_assets.operations.runs import RunStore
from scrape_assets.operations.schedules import StoppedSchedules
from scrape_assets.operations.token import api_token
from scrape_assets.operations.upgrade import upgrade
from scrape_assets.warehouse.database import Warehouse


@dataclass(frozen=True)
class Store:
    """Making one upgrades the data folder, if an earlier release wrote it."""

    settings: Settings = field(default_factory=load_settings)

    def __post_init__(self) -> None:
        upgrade(self.home)

    @cached_property
    def home(self) -> Home:
        return Home(self.settings.home)

    @cached_property
    def campaigns(self) -> Campaigns:
        return Campaigns(self.home)

    @cached_property
    def runs(self) -> RunStore:
        return RunStore(self.home)

    @cached_property
    def queue(self) -> RunQueue:
        return RunQueue(self.home)

    @cached_property
    def activity(self) -> Activity:
        return Activity(self.home)

    @cached_property
    def stopped_schedules(self) -> StoppedSchedules:
        return StoppedSchedules(self.home)

    @cached_property
    def alerts(self) -> AlertStore:
        return AlertStore(self.home)

    @cached_property
    def log(self) -> Log:
        return Log(self.settings)

    @cached_property
    def token(self) -> str:
        return api_token(self.settings)

    @cached_property
    def warehouse(self) -> Warehouse:
        return Warehouse(self.home)
