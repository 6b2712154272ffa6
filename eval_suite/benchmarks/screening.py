"""Times `screen` beside the study's stack, as whole processes, and checks that they agree."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low

from eval_suite.benchmarks.harness import PATENTRIAGE, read, time_process, write_ideas
from patentriage.evidence.casebook import find_index


def beside_the_study(model: Path, checkpoint: Path | None, many: int) -> Iterator[str]:
    """Without a checkpoint the model is the starter, whose weights the peer takes from the hub."""
    with tempfile.TemporaryDirectory() as scratch:
        ideas, ours, theirs = (Path(scratch, f"{name}.jsonl") for name in ("in", "ours", "theirs"))
        index = find_index("casebook")
        screen = [*PATENTRIAGE, "screen", ideas, "--model", model, "--index", index]
        screen += ["--format", "jsonl", "--device", "cpu", "--no-escalate"]
        peer = [sys.executable, "-m", "eval_suite.benchmarks.study_stack", model, index, ideas]
        peer += [checkpoint] if checkpoint else []
        write_ideas(ideas, 1)
        time_process(peer, theirs)  # downloads what it lacks
        os.environ["HF_HUB_OFFLINE"] = "1"  # so that it is not timed asking the hub for updates

        for count, repeats in ((1, 3), (many, 1)):
            write_ideas(ideas, count)
            own = median_low([time_process(screen, ours) for _ in range(repeats)])
            other = median_low([time_process(peer, theirs) for _ in range(repeats)])
            pairs = zip(read(ours), read(theirs), strict=True)
            gap = max(abs(a["risk"] - b["risk"]) for a, b in pairs)
            yield (
                f"{model.name}, {count:,} idea(s): {own}, the study's stack {other}: "
                f"{other.seconds / own.seconds:.1f}x, risks within {gap:.4f}"
            )
