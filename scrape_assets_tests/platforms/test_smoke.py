import subprocess
import sys

import pytest

from scrape_assets_tests.platforms import smoke


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_smoke_test_of_other_systems_passes():
    ended = subprocess.run([sys.executable, smoke.__file__], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
