"""Picks the rows of a corpus that a model has never met, and scores them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from eval_suite.cases import scores
from eval_suite.cases.library import Library
from eval_suite.cases.relatives import kinship
from model_export.corpus.seen import SEEN, seen_by
from model_export.corpus.table import Corpus, left_out, read_corpus, text_key
from patentriage.errors import UserError
from patentriage.intake.idea import why_unscorable
from patentriage.stats.ranking import Array
from patentriage.triage.centres import Locator, centre_of
from patentriage.triage.model import Manifest

OVERLAPS = {
    "text": "the model was trained on the same text",
    "family": "the model was trained on the same family",
    "near": "the model was trained on a near-duplicate",
}


@dataclass(frozen=True)
class Cases(scores.Scored):
    """Beside a corpus's columns, every table here has `text` and `kin`, which relatives share.

    Rows of the corpus also have a random `lot`, and `overlap`: a key of OVERLAPS, or "".
    `test` has `risk` as well.
    """

    corpus: Corpus  # every row, tested or not
    test: pd.DataFrame
    candidates: pd.DataFrame  # the rows that were put forward for the test
    left_out: dict[str, int]  # by reason
    folder: Path
    model: Manifest
    index: Library | None
    device: str

    @cached_property
    def vectors(self) -> Array:
        return scores.embed(self.test, self.device)

    @cached_property
    def centres(self) -> Array:
        """The technology centre that examined each row, or ""."""
        return np.array([centre_of(unit) for unit in self.test["art_unit"].tolist()])

    @cached_property
    def confident(self) -> Array:
        """As `screen` routes them: by the likely centre's threshold, if it has its own."""
        tuning, likely = self.model.tuned, [""] * len(self.test)
        if tuning and tuning.by_centre:
            likely = Locator.read(self.folder / tuning.folder).locate(self.vectors).tolist()
        thresholds = [self.model.threshold_for(centre) or np.inf for centre in likely]
        return np.asarray(self.confidence >= thresholds)


def load_cases(
    path: Path,
    folder: Path,
    index: Path | None = None,
    device: str = "auto",
    include_seen: bool = False,
    rivals: Sequence[Path] = (),
    threshold: float | None = None,
    seen_if_no_other: bool = False,
) -> Cases:
    """`rivals` are other models, whose training rows are kept out too."""
    model, corpus = Manifest.read(folder), read_corpus(path)
    if threshold:
        model = replace(model, threshold=threshold, tuning=None)
    rows = corpus.rows.assign(text=corpus.rows["abstract"].map(text_key))
    library = Library.of_index(index) if index else None
    records = library.records if library else None
    kin = kinship(pd.concat([rows, records]))
    rows["kin"] = kin[: len(rows)]
    if records is not None:
        records["kin"] = kin[len(rows) :]
    # A lot that relatives share, for folds and samples that do not depend on the table's order.
    rows["lot"] = (
        rows["text"].map(lambda key: int(key[:12], 16)).groupby(rows["kin"]).transform("min")
    )
    rows["overlap"] = _overlaps(rows, [folder, *rivals])

    candidates = rows[rows["split"] == "test"] if corpus.has_split else rows
    if candidates.empty:
        raise UserError(f'{path} has a split column, but no decided row in the split "test".')
    unseen = candidates[candidates["overlap"] == ""]
    include_seen |= seen_if_no_other and unseen["adverse"].nunique() < 2
    reasons = candidates["overlap"].map({} if include_seen else OVERLAPS).astype(object)
    unscorable = [bool(why_unscorable(idea)) for idea in scores.ideas_of(candidates)]
    reasons = reasons.mask(np.array(unscorable), "too short to score, or not in English")
    test = candidates[reasons.isna()].reset_index(drop=True)
    unused = corpus.dropped | reasons.value_counts().to_dict()
    if test["adverse"].nunique() < 2:
        raise UserError(_too_few(path, test, unused))
    test["risk"] = risk = scores.score(test, folder, device)
    adverse, whole = test["adverse"].to_numpy(bool), Corpus(rows, corpus.target)
    return Cases(risk, adverse, whole, test, candidates, unused, folder, model, library, device)


def _overlaps(rows: pd.DataFrame, folders: Sequence[Path]) -> Array:
    """A model that does not say what it saw is taken to have seen all but the test split."""
    text, family = np.zeros((2, len(rows)), bool)
    trained = rows[~rows["split"].isin(["", "test"])]
    for folder in folders:
        if (seen := seen_by(folder, rows)) is None:
            seen = pd.DataFrame(
                {kind: rows[kind].isin(trained[kind]) for kind in ("text", "family")}
            )
        text, family = text | seen["text"].to_numpy(), family | seen["family"].to_numpy()
    near = rows["kin"].isin(rows["kin"][text | family])
    return np.select([text, family, near], list(OVERLAPS), "")


def says_what_it_saw(folder: Path) -> bool:
    return (folder / SEEN).exists()


def _too_few(path: Path, test: pd.DataFrame, unused: dict[str, int]) -> str:
    found = f"only {test['status'].iloc[0]} rows" if len(test) else "no rows"
    message = f"A test needs both outcomes, and {path} has {found} to test on. {left_out(unused)}"
    if unused.keys() & set(OVERLAPS.values()):
        message += " `evaluate --include-seen` tests on training rows, which flatter a model."
    return message.strip()
