"""What benchmarks share: the real data, and the timing of whole processes."""

import json
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from patentriage.intake.idea import Idea, tidy

PATENTRIAGE = (sys.executable, "-m", "patentriage")


def real_data() -> Path:
    if not (folder := os.environ.get("PATENTRIAGE_TEST_DATA")):
        print("Skipped: this needs real data. Set PATENTRIAGE_TEST_DATA.")
        sys.exit(0)
    return Path(folder).resolve()


def real_ideas(count: int) -> list[Idea]:
    """Real applications that the starter never saw, in a fixed random order, repeating."""
    import pandas as pd

    rows = pd.read_parquet(real_data() / "patents" / "pool.parquet").sample(frac=1, random_state=0)
    rows = rows[rows["abstract"].str.split().str.len() >= 8]
    ideas = (Idea(row.id, tidy(row.title), tidy(row.abstract)) for row in rows.itertuples())
    return list(islice(cycle(ideas), count))


def write_ideas(path: Path, count: int) -> None:
    rows = ({"id": i.id, "title": i.title, "abstract": i.abstract} for i in real_ideas(count))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s and {self.peak_mb:,.0f} MB"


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
