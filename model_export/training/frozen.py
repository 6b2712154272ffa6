"""Trains only a linear head, on the exported encoder's output. This suits a laptop."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model_export.corpus.table import Corpus
from model_export.release.figures import held_out_figures
from model_export.release.graph import export
from model_export.release.measure import Measured, encode, measure
from model_export.release.publish import Candidate, publish
from model_export.training.head import ON_ENCODER, ON_TFIDF, Head, held_out_scores, train_head
from model_export.training.labels import Labels
from model_export.training.network import Frozen
from model_export.training.recipe import Recipe
from model_export.training.record import RunRecord
from model_export.training.rows import texts_of
from patentriage.render.console import notice
from patentriage.runtime.compute import compute_for
from patentriage.runtime.encoder import Encoder
from patentriage.runtime.forms import open_fastest
from patentriage.stats.ranking import Array
from patentriage.triage.model import Manifest


def train_frozen(corpus: Corpus, record: RunRecord, work: Path, output: Path) -> Manifest:
    recipe = Recipe(**record.recipe)
    network = Frozen(recipe.base, recipe.layers)
    learning = corpus.split("train") if corpus.has_split else corpus
    with compute_for("auto", len(corpus.rows), output) as compute:
        notice(f"Encoding {len(learning.rows):,} applications.")
        export(network, work / "encoder")
        features = encode(
            Encoder(work / "encoder", network.max_tokens, compute), learning, "Encoding"
        )
        notice("Training the head.")
        head = train_head(ON_ENCODER, features, Labels.of(learning.rows))
        network.set_head(*head.linear())
        export(network, work / "exported")

        def measured() -> Measured:
            if not corpus.has_split:
                return _cross_validated(head, features, corpus)
            return measure(open_fastest(work / "exported", network.max_tokens, compute), corpus)

        facts = replace(record, outcome={"c": head.c}).facts
        candidate = Candidate(
            network, work / "exported", corpus.target, measured, facts, record.about
        )
        return publish(candidate, corpus, output, fp16=False)


def _cross_validated(head: Head, features: Array, corpus: Corpus) -> Measured:
    """A head is cheap to fit again, so every row can both train and, in its turn, be held out."""
    if not (labels := Labels.of(corpus.rows)).foldable:
        return Measured()
    notice("Testing the whole procedure, and TF-IDF, by nested cross-validation.")
    risks, confident = held_out_scores(ON_ENCODER, features, labels)
    baseline, _ = held_out_scores(ON_TFIDF, np.array(texts_of(corpus), object), labels)
    figures = held_out_figures(labels, risks, confident, baseline, teacher=None)
    return Measured(head.calibration, figures | {"method": "nested cross-validation"})
