"""What the benchmarks that train share."""

import subprocess
from pathlib import Path
from typing import Any

from eval_suite.benchmarks.harness import PATENTRIAGE
from patentriage.triage.model import Manifest


def train_once(corpus: Path, model: Path, *options: object) -> dict[str, Any]:
    """The model's held-out figures. A model that is there is kept, and a stopped run resumed."""
    if not model.exists():
        command = [*PATENTRIAGE, "train", corpus, "-o", model, *options]
        subprocess.run(list(map(str, command)), check=True)
    return Manifest.read(model).held_out
