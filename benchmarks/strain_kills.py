"""kill -9 at seeded random moments of a run: `python -m benchmarks.strain_kills`."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from benchmarks.strain_faults import METHOD, report, scenarios


def kill_during(scenario, home, stage, share):
    """Kill a run this share of the way through a stage. Returns the stage that it died in."""
    while True:
        shutil.rmtree(home, ignore_errors=True)
        command = scenario.run(scenario.prepare(home))
        scenario.wait_for(command, stage)
        time.sleep(share * scenario.undisturbed.stages[stage].seconds)
        if command.status() is None:
            command.process.kill()
        status, errors = command.finish()
        if status < 0:
            return command.stage()
        if status:
            raise SystemExit(f"The run failed before it was killed:\n{errors}")
        # This run was quicker than the measured one, and ended first.
        share /= 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(f"Method: the stages take turns, and the moment within one is random. {METHOD}")
    print("Target: every kill leaves whole leads, and every rerun equals an undisturbed run.")
    rng, passed, died_in = random.Random(arguments.seed), 0, Counter()
    with tempfile.TemporaryDirectory() as name, scenarios(Path(name)) as both:
        moments = [(scenario, stage) for scenario in both for stage in scenario.undisturbed.stages]
        for scenario, stage in islice(cycle(moments), arguments.kills):
            home, share = Path(name, "killed"), rng.random()
            died_in[stage := kill_during(scenario, home, stage, share)] += 1
            faults = scenario.broken_parts(home) + scenario.rerun_faults(home)
            passed += report(f"A {scenario.name} run killed in {stage}", faults)
    print(f"Passed: {passed} of {arguments.kills}. Kills by stage: {dict(died_in)}.")
    return 0 if passed == arguments.kills else 1


if __name__ == "__main__":
    sys.exit(main())
