import os
from functools import partial

import pytest

from scrape_assets_tests.platforms.windows_rules import IN_CHILDREN, TEST_PROCESS, impose
from scrape_assets_tests.table_reference import ROOT


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setenv(TEST_PROCESS, str(os.getpid()))
    monkeypatch.setenv("PYTHONPATH", f"{IN_CHILDREN}{os.pathsep}{ROOT}", prepend=os.pathsep)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setattr("scrape_assets.core.files._PATIENCE_SECONDS", 0.3, raising=False)
    impose(partial(monkeypatch.setattr, raising=False), monkeypatch.delattr)
