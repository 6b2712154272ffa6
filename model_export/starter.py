"""Builds the starter model: python -m model_export.starter outcomes.parquet -o DIR"""

import tempfile
from pathlib import Path

import click
import numpy as np
import pandas as pd

from model_export.card import write_card
from model_export.export import export
from model_export.figures import held_out_figures
from model_export.head import ON_ENCODER, ON_TFIDF, Labels, held_out_scores, train_head
from model_export.network import MAX_TOKENS, Network
from model_export.parity import check_parity
from patentriage import storage
from patentriage.intake.idea import Idea, tidy
from patentriage.render.console import notice
from patentriage.runtime.built_in import digest
from patentriage.runtime.compute import Compute
from patentriage.runtime.encoder import TOKENIZER, Encoder
from patentriage.triage.classifier import model_input
from patentriage.triage.model import DELIMITERS, WEIGHTS, Manifest
from patentriage.triage.targets import TARGETS

BASE = "answerdotai/ModernBERT-base"
REVISION = "8949b909ec900327062f0ebf497f51aef5e6f0c8"
LAYERS = 2
TARGET = TARGETS["not_granted"]


def usable_rows(outcomes: Path) -> pd.DataFrame:
    rows = pd.read_parquet(outcomes)
    rows = rows[
        ~rows["source"].str.startswith("hupd")  # licensed for non-commercial use only
        & rows["outcome"].isin(["granted", "abandoned"])
        & (rows["text_kind"] == "publication")  # a grant's text gives its outcome away
        & rows["filing_date"].notna()
    ]
    rows = rows.assign(stratum=rows["source"] + " " + rows["filing_date"].str[:4])
    return rows[rows.groupby("stratum")["outcome"].transform("nunique") == 2]


def build(outcomes: Path, folder: Path) -> Manifest:
    rows = usable_rows(outcomes)
    ideas = [Idea(row.id, tidy(row.title), tidy(row.abstract)) for row in rows.itertuples()]
    texts = [model_input(idea) for idea in ideas]
    labels = Labels(
        (rows["outcome"] == "abandoned").to_numpy(bool),
        pd.factorize(rows["family"])[0],
        pd.factorize(rows["stratum"])[0],
    )

    notice(f"Encoding {len(texts):,} applications.")
    network = Network(BASE, REVISION, LAYERS)
    with tempfile.TemporaryDirectory() as headless:
        export(network, Path(headless), BASE, REVISION)
        encoder = Encoder(Path(headless), MAX_TOKENS, Compute("cpu", bulk=True))
        features = encoder.encode(texts).vectors.astype(float)

    notice("Training the head, and testing it and TF-IDF on held-out rows.")
    head = train_head(ON_ENCODER, features, labels)
    risks, confident = held_out_scores(ON_ENCODER, features, labels)
    baseline, _ = held_out_scores(ON_TFIDF, np.array(texts, object), labels)

    network.set_head(*head.linear())
    hub_weights = export(network, folder, BASE, REVISION)
    manifest = Manifest(
        name="starter",
        target=TARGET.name,
        classes=[TARGET.favourable, TARGET.adverse],
        delimiters=list(DELIMITERS),
        pooling="mean",
        max_tokens=MAX_TOKENS,
        temperature=round(head.temperature, 4),
        threshold=head.threshold,
        training={
            "base": BASE,
            "layers": LAYERS,
            "c": head.c,
            "data_sha256": digest(outcomes),
            "rows_by_source": rows["source"].value_counts().to_dict(),
            "parity": check_parity(network, folder, texts),
        },
        held_out=held_out_figures(labels, risks, confident, baseline),
        hub_weights=hub_weights,
    )
    manifest.write(folder)
    write_card(manifest, folder, Path(__file__).with_suffix(".md").read_text("utf-8"))
    return manifest


@click.command()
@click.argument("outcomes", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path))
@click.option("--ship", is_flag=True, help="Leave out the files that come from the hub.")
def main(outcomes: Path, output: Path, ship: bool) -> None:
    """Build the starter model from a table of granted and abandoned applications."""
    storage.require_vacant(output)
    with storage.atomic_folder(output) as draft:
        notice(build(outcomes, draft).summary)
        if ship:
            (draft / WEIGHTS).unlink()
            (draft / TOKENIZER).unlink()


if __name__ == "__main__":
    main()
