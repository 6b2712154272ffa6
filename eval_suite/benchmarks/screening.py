"""Times `screen` beside the study's stack, as whole processes, and checks that they agree."""

import json
import os
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median_low
from typing import Any

import click
import pyarrow.parquet

from eval_suite.benchmarks.harness import PATENTRIAGE, real_data, time_process
from patentriage.evidence.casebook import find_index
from patentriage.triage.model import find_model


def write_ideas(path: Path, count: int) -> None:
    """Real applications that the starter never saw, in a fixed random order."""
    table = pyarrow.parquet.read_table(real_data() / "patents" / "pool.parquet")
    rows = table.select(["id", "title", "abstract"]).to_pandas().sample(frac=1, random_state=0)
    rows = rows[rows["abstract"].str.split().str.len() >= 8]
    lines = (json.dumps(row) + "\n" for row in islice(cycle(rows.to_dict("records")), count))
    path.write_text("".join(lines), "utf-8")


def read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@click.command()
@click.option("--beside", default=[1, 1000], multiple=True, help="Sizes to run both on.")
@click.option("--alone", default=[10000], multiple=True, help="Sizes for memory, without the peer.")
def main(beside: tuple[int, ...], alone: tuple[int, ...]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ideas, ours, theirs = (Path(scratch, f"{name}.jsonl") for name in ("in", "ours", "theirs"))
        write_ideas(ideas, 1)
        model, index = find_model("starter"), find_index("casebook")
        screen = [*PATENTRIAGE, "screen", ideas, "--model", model, "--index", index]
        screen += ["--format", "jsonl", "--device", "cpu", "--no-escalate"]
        peer = [sys.executable, "-m", "eval_suite.benchmarks.study_stack", model, index, ideas]
        time_process(peer, theirs)  # downloads what it lacks
        os.environ["HF_HUB_OFFLINE"] = "1"  # so that it is not timed asking the hub for updates

        print("| Ideas | patentriage | Peak MB | Study's stack | Peak MB | Ratio | Risks within |")
        for count in (*beside, *alone):
            write_ideas(ideas, count)
            repeats = range(5 if count == 1 else 1)
            own = median_low([time_process(screen, ours) for _ in repeats])
            row = f"| {count:,} | {own.seconds:.2f} s | {own.peak_mb:.0f} |"
            if count in beside:
                other = median_low([time_process(peer, theirs) for _ in repeats])
                pairs = zip(read(ours), read(theirs), strict=True)
                gap = max(abs(a["risk"] - b["risk"]) for a, b in pairs)
                row += f" {other.seconds:.2f} s | {other.peak_mb:.0f} |"
                row += f" {other.seconds / own.seconds:.1f}x | {gap:.4f} |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
