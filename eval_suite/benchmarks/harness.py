"""What benchmarks share: the real data, and the timing of whole processes."""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

PATENTRIAGE = (sys.executable, "-m", "patentriage")


def real_data() -> Path:
    if not (folder := os.environ.get("PATENTRIAGE_TEST_DATA")):
        print("Skipped: this needs real data. Set PATENTRIAGE_TEST_DATA.")
        sys.exit(0)
    return Path(folder).resolve()


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    peak_mb: float


def time_process(command: Sequence[object], output: Path) -> Timing:
    """Run a command to its end, with its standard output in a file."""
    import psutil

    with output.open("wb") as out, output.with_suffix(".log").open("w+") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([str(part) for part in command], stdout=out, stderr=log)
        # Sampled, because the kernel's own peak starts from that of the parent process.
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise RuntimeError(f"{process.args} failed:\n{log.read()}")
    return Timing(seconds, peak / 1e6)
