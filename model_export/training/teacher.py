"""What a student takes from its teacher: a risk for each row, and the rows that the teacher met.

Both are kept in the checkpoint, which can then be resumed or exported without the teacher.
"""

import shutil
from dataclasses import replace
from pathlib import Path

from model_export.corpus.seen import SEEN, seen_by
from model_export.corpus.table import Corpus
from patentriage import storage
from patentriage.errors import UserError
from patentriage.intake.inputs import CHUNK
from patentriage.render.console import notice, progress
from patentriage.runtime.compute import compute_for
from patentriage.triage.classifier import Classifier
from patentriage.triage.model import Manifest

FORMAT_VERSION = 1
LESSONS = "teacher.json"


def require_same_target(teacher: Path, corpus: Corpus) -> None:
    if (target := Manifest.read(teacher).target) != corpus.target.name:
        raise UserError(f"The teacher is for {target}, the corpus for {corpus.target.name}.")


def consult(teacher: Path, corpus: Corpus, checkpoint: Path) -> None:
    if (checkpoint / LESSONS).exists():
        return
    # Validation compares the student with the true outcomes, so those rows need no risk.
    asked = corpus.rows["split"] != "validation"
    ideas, risks = corpus.keep(asked).ideas(), []
    notice(f"Scoring {len(ideas):,} applications with the teacher.")
    with (
        compute_for("auto", len(ideas), checkpoint) as compute,
        progress("Teacher", len(ideas)) as advance,
    ):
        classifier = Classifier(teacher, compute)
        for start in range(0, len(ideas), CHUNK):
            for score in classifier.score(ideas[start : start + CHUNK]):
                risks.append(score.risk)
                advance()
        if (teacher / SEEN).exists():
            shutil.copyfile(teacher / SEEN, checkpoint / SEEN)
        lessons = {"rows": corpus.rows.index[asked].tolist(), "risks": risks}
        storage.write_document(checkpoint / LESSONS, lessons, FORMAT_VERSION)


def with_lessons(corpus: Corpus, checkpoint: Path) -> Corpus:
    """Adds the column `teacher`, if the checkpoint is a student's."""
    if not (checkpoint / LESSONS).exists():
        return corpus
    rows = corpus.rows.copy()
    with storage.reading(checkpoint / LESSONS, FORMAT_VERSION) as lessons:
        rows.loc[lessons["rows"], "teacher"] = [float(risk) for risk in lessons["risks"]]
    corpus = replace(corpus, rows=rows)
    if (seen := seen_by(checkpoint, rows)) is None:
        return corpus
    tainted = seen.any(axis=1) & (rows["split"] == "test")
    return corpus.keep(~tainted, "a test row that the teacher learnt from")
