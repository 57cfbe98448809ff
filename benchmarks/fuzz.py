"""Coverage-guided fuzzing of our own parsers: `python -m benchmarks.fuzz [TARGET...]`.

Needs the `bench` extra, on Linux.
"""

import argparse
import hashlib
import re
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

TARGETS = ("pages", "files", "urls", "recipe_files", "recipe_pages")
_SLOW_SECONDS = 20


def fuzz(target, folder, seconds, seed):
    """Go on past a finding, keeping one input for each place that raises."""
    import atheris

    with atheris.instrument_imports(include=["scrape_assets"]):
        from benchmarks import fuzz_targets

    parse, (seeds, words) = getattr(fuzz_targets, target), fuzz_targets.SAMPLES[target]()
    (corpus := folder / "corpus").mkdir(exist_ok=True)
    for number, data in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(data)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words.split())
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))

    def attempt(data):
        try:
            parse(data)
        # A panic in polars is no Exception.
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt):
                raise
            ours = [f for f in traceback.extract_tb(error.__traceback__) if "scrape_assets" in f[0]]
            place = (ours or traceback.extract_tb(error.__traceback__))[-1]
            key = f"{type(error).__name__} {place.filename} {place.lineno}"
            found = folder / f"finding-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
            if not found.exists() or len(data) < found.stat().st_size:
                found.write_bytes(data)
                found.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")

    # Outside the timed part, since the first calls load tables and libraries.
    for data in seeds:
        attempt(data)
    flags = {
        "max_total_time": seconds,
        "seed": seed,
        "timeout": _SLOW_SECONDS,
        "max_len": 8192,
        "dict": folder / "words",
        "artifact_prefix": folder / "finding-",
        "print_final_stats": 1,
    }
    atheris.Setup([target, str(corpus), *(f"-{k}={v}" for k, v in flags.items())], attempt)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the corpus and the findings")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    if arguments.here:
        return fuzz(*arguments.targets, arguments.keep, arguments.seconds, arguments.seed)
    print(
        f"Method: atheris mutates invented samples for {arguments.seconds} s a target. A finding is"
        f" any error but a clear refusal, a result that breaks its rules, or {_SLOW_SECONDS} s"
        " spent on one input.\nTarget: no finding."
    )
    kept, total = arguments.keep or Path(tempfile.mkdtemp(prefix="fuzz-")), 0
    for target in arguments.targets or TARGETS:
        (folder := kept / target).mkdir(parents=True, exist_ok=True)
        for earlier in folder.glob("finding-*"):
            earlier.unlink()
        # libFuzzer ends its process.
        command = [sys.executable, "-m", __spec__.name, target, "--here", "--keep", folder]
        command += [f"--seconds={arguments.seconds}", f"--seed={arguments.seed}"]
        log = subprocess.run(command, capture_output=True, text=True, errors="replace").stderr
        if not (tried := re.search(r"number_of_executed_units: (\d+)", log)):
            raise SystemExit(f"The fuzzer did not run:\n{log[-2000:]}")
        findings = [path for path in folder.glob("finding-*") if not path.suffix]
        print(f"{target}: {int(tried[1]):,} inputs, {len(findings)} findings.", flush=True)
        print("".join(f"  {path}\n" for path in findings), end="")
        total += len(findings)
    return 1 if total else 0


if __name__ == "__main__":
    sys.exit(main())
