"""The fuzzer runs rarely, so a target that no longer fits the code would go unnoticed."""

import pytest

from benchmarks import fuzz_targets
from benchmarks.fuzz import TARGETS


@pytest.mark.parametrize("target", TARGETS)
def test_a_targets_rules_hold_for_its_own_samples(target):
    samples, _ = fuzz_targets.SAMPLES[target]()
    assert samples
    for sample in samples:
        getattr(fuzz_targets, target)(sample)
