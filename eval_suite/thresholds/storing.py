"""Puts thresholds, and the record behind them, into a model's folder."""

import shutil
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from filelock import FileLock

from eval_suite.cases.selection import Cases
from eval_suite.thresholds.choosing import Plan, Sample
from model_export.corpus.seen import write_seen
from patentriage import home, storage
from patentriage.triage.centres import Locator
from patentriage.triage.model import Manifest
from patentriage.triage.tuning import ALL, Tuning, slot

PREFIX = "tuning-"


def store(
    cases: Cases, sample: Sample, locator: Locator | None, plan: Plan, destination: Path
) -> None:
    """A destination that is not yet a model becomes a copy of the one that was tested."""
    if (destination / home.MANIFEST).exists():
        with FileLock(destination / ".lock"):
            return _write(cases, sample, locator, plan, destination)
    with storage.atomic_folder(destination) as draft:
        shutil.copytree(cases.folder, draft, dirs_exist_ok=True)
        return _write(cases, sample, locator, plan, draft)


def _write(cases: Cases, sample: Sample, locator: Locator | None, plan: Plan, model: Path) -> None:
    """The manifest goes last, so a crash leaves the earlier thresholds whole."""
    files = Path(tempfile.mkdtemp(dir=model, prefix=PREFIX))
    shutil.copymode(model, files)
    write_seen(files, cases.test)
    if locator:
        locator.write(files)
    rows, adverse = len(sample.risk), int(sample.adverse.sum())
    tuning = Tuning(plan.need, rows, adverse, plan.by_centre, _record(sample), files.name)
    replace(Manifest.read(model), threshold=plan.threshold, tuning=asdict(tuning)).write(model)
    for earlier in set(model.glob(f"{PREFIX}*")) - {files}:
        if earlier.is_dir() and {path.suffix for path in earlier.iterdir()} <= {".json", ".npz"}:
            shutil.rmtree(earlier)


def _record(sample: Sample) -> dict[str, list[list[int]]]:
    groups = {ALL: np.ones(len(sample.risk), bool)}
    groups |= {name: sample.centres == name for name in sorted(set(sample.centres.tolist()) - {""})}
    slots = slot(sample.risk)
    return {
        name: np.column_stack(
            [np.bincount(slots[among], minlength=10) for among in (rows & sample.right, rows)]
        ).tolist()
        for name, rows in groups.items()
    }
