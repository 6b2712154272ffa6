"""From a fine-tuned transformers checkpoint to a model folder."""

import json
import shutil
from pathlib import Path

from model_export.corpus.seen import SEEN
from model_export.corpus.table import Corpus, read_corpus
from model_export.release.graph import export
from model_export.release.measure import Measured, measure
from model_export.release.publish import Candidate, publish
from model_export.training.network import FineTuned, load_config
from model_export.training.record import RunRecord, about_data
from model_export.training.rows import prepare
from model_export.training.teacher import with_lessons
from patentriage import storage
from patentriage.errors import UserError
from patentriage.evidence.casebook import CASES
from patentriage.intake.idea import Idea
from patentriage.render.console import notice
from patentriage.runtime.built_in import digest
from patentriage.runtime.compute import compute_for
from patentriage.runtime.forms import open_fastest
from patentriage.triage.classifier import model_input
from patentriage.triage.model import Manifest
from patentriage.triage.targets import TARGETS, Target


def export_checkpoint(
    checkpoint: Path, output: Path, table: Path | None, target: str | None, fp16: bool
) -> Manifest:
    """The checkpoint may be `train`'s, which names its corpus, or made elsewhere."""
    storage.require_vacant(output)
    if not (checkpoint / "config.json").exists():
        raise UserError(f"{checkpoint} is not a finished checkpoint: it has no config.json.")
    if record := RunRecord.read(checkpoint):
        if not record.outcome:
            raise UserError(f"The training in {checkpoint} has not ended. Run `train` again.")
        table = table or Path(record.corpus)
        if not table.is_file() or digest(table) != record.corpus_sha256:
            raise UserError(
                f"The checkpoint learnt from {record.corpus}, which has moved or changed. "
                "Name that same table with --corpus."
            )
        corpus = prepare(read_corpus(table), record.recipe["seed"])
        return release(checkpoint, with_lessons(corpus, checkpoint), record, output, fp16)
    if table is None:
        return release(checkpoint, None, None, output, fp16, target)
    if not (corpus := read_corpus(table)).has_split:
        raise UserError(f"{table} needs a split column, to tell the rows that were trained on.")
    if "validation" not in set(corpus.rows["split"]):
        raise UserError(f"{table} has no validation rows to calibrate on.")
    record = RunRecord(str(table), digest(table), about_data(table), {}, {})
    return release(checkpoint, prepare(corpus, 0), record, output, fp16, target)


def release(
    checkpoint: Path,
    corpus: Corpus | None,
    record: RunRecord | None,
    output: Path,
    fp16: bool,
    target: str | None = None,
) -> Manifest:
    network = FineTuned(checkpoint, load_config(str(checkpoint)))
    if network.untrained or network.model.config.num_labels != 2:
        raise UserError(f"{checkpoint} is not a classifier that was trained on two classes.")
    goal = _target(network.model.config.id2label, target)
    if corpus and corpus.target != goal:
        raise UserError(f"The checkpoint is for {goal.name}, the corpus for {corpus.target.name}.")

    notice("Exporting to ONNX.")
    # Named by the weights, so that a resumed run finds its own graph and no other.
    weights = digest(min(checkpoint.glob("*.safetensors")))[:12]
    work = output.resolve().with_name(f".{output.resolve().name}-{weights}")
    exported = work / "exported"
    export(network, exported)
    if (checkpoint / SEEN).exists():  # the teacher's
        shutil.copyfile(checkpoint / SEEN, exported / SEEN)
    try:
        if corpus is None or record is None:
            about = "Its training data is unknown."
            candidate = Candidate(network, exported, goal, Measured, {}, about)
            manifest = publish(candidate, _casebook_texts(), output, fp16)
        else:
            with compute_for("auto", len(corpus.rows), output) as compute:

                def measured() -> Measured:
                    return measure(open_fastest(exported, network.max_tokens, compute), corpus)

                candidate = Candidate(network, exported, goal, measured, record.facts, record.about)
                manifest = publish(candidate, corpus, output, fp16)
    except UserError:  # refused, so there is nothing to resume
        shutil.rmtree(work)
        raise
    shutil.rmtree(work)
    return manifest


def _target(id2label: dict[int, str], given: str | None) -> Target:
    labels = (id2label[0], id2label[1])
    for target in TARGETS.values():
        if labels == (target.favourable, target.adverse) and given in (None, target.name):
            return target
    if labels != ("LABEL_0", "LABEL_1"):
        wanted = [TARGETS[given]] if given else TARGETS.values()
        pairs = "; ".join(f"{target.favourable}, {target.adverse}" for target in wanted)
        raise UserError(f"The checkpoint's classes are {', '.join(labels)}. Expected: {pairs}.")
    if not given:
        raise UserError("The checkpoint does not name its classes. Say what class 1 is: --target")
    return TARGETS[given]


def _casebook_texts() -> list[str]:
    cases = map(json.loads, CASES.read_text("utf-8").splitlines())
    return [model_input(Idea(case["id"], case["title"], case["abstract"])) for case in cases]
