"""One training run, from a table to a model folder. Run again, it goes on where it stopped."""

import hashlib
import os
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import torch
from filelock import FileLock

from model_export.corpus.table import Corpus, read_corpus
from model_export.release.checkpoint import release
from model_export.training import teacher
from model_export.training.frozen import train_frozen
from model_export.training.network import load_config
from model_export.training.recipe import Recipe
from model_export.training.record import RunRecord, about_data
from model_export.training.rows import prepare
from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.render.console import notice
from patentriage.runtime.built_in import digest
from patentriage.triage.model import Manifest


def checkpoint_of(output: Path) -> Path:
    return output.resolve().with_name(f"{output.resolve().name}.checkpoint")


def train(
    table: Path, recipe: Recipe, output: Path, work: Path, corpus: Corpus | None = None
) -> Manifest | None:
    """`corpus` may narrow the table's rows. Of several processes, all but the first get None."""
    first = os.environ.get("RANK", "0") == "0"  # set by torchrun and accelerate
    storage.require_vacant(output)
    corpus = prepare(corpus or read_corpus(table), recipe.seed, cross_validate=recipe.head_only)
    load_config(recipe.base, recipe.layers)  # a mistyped base must not leave a run to resume
    record = RunRecord(str(table.resolve()), digest(table), about_data(table), asdict(recipe), {})
    if recipe.teacher:
        teacher.require_same_target(Path(recipe.teacher), corpus)
    with _one_process_at_a_time(work):
        record = _begin(record, work)
        if recipe.teacher:
            teacher.consult(Path(recipe.teacher), corpus, work)
    corpus = teacher.with_lessons(corpus, work)
    if first:
        _announce(corpus)

    if recipe.head_only:
        if not first:
            return None
        manifest = train_frozen(corpus, record, work, output)
        shutil.rmtree(work)
        return manifest

    if not record.outcome:
        from model_export.training.finetune import fine_tune  # the Trainer is slow to import

        record = replace(record, outcome=fine_tune(corpus, recipe, work / "steps", work) or {})
    if not first:
        return None
    record.write(work)
    shutil.rmtree(work / "steps", ignore_errors=True)
    return release(work, corpus, record, output, fp16=torch.cuda.is_available())


def _one_process_at_a_time(work: Path) -> FileLock:
    name = hashlib.sha256(bytes(work.resolve())).hexdigest()[:16]
    return FileLock(home.folder("locks") / name)


def _begin(wanted: RunRecord, work: Path) -> RunRecord:
    """The record of the run that is resumed, or else of a new one."""
    if not (found := RunRecord.read(work)):
        storage.require_vacant(work)
        with storage.atomic_folder(work) as draft:
            wanted.write(draft)
        return wanted
    if (found.corpus_sha256, found.recipe) != (wanted.corpus_sha256, wanted.recipe):
        raise UserError(
            f"{work} holds a run with another table or other settings. "
            "Delete it, or name another output folder."
        )
    return found


def _announce(corpus: Corpus) -> None:
    for reason, count in corpus.dropped.items():
        notice(f"Left out {count:,} row(s): {reason}.")
    counts = corpus.rows["split"].value_counts().drop("", errors="ignore")
    splits = "".join(f", {count:,} {name}" for name, count in counts.items())
    notice(f"Target {corpus.target.name}: {len(corpus.rows):,} rows{splits}.")
