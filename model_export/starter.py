"""Builds the starter model: python -m model_export.starter outcomes.parquet -o DIR

It is `train --head-only --layers 2` on the rows that may ship, less the weights that the hub has.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import click

from model_export import shipping
from model_export.corpus.table import Corpus, read_corpus
from model_export.release.card import write_card
from model_export.training.recipe import BASE, REVISIONS, Recipe
from model_export.training.rows import prepare
from model_export.training.run import train
from patentriage import storage
from patentriage.render.console import notice
from patentriage.triage.model import Manifest

RECIPE = Recipe(BASE, layers=2, head_only=True)


def usable_rows(outcomes: Path) -> Corpus:
    corpus = read_corpus(outcomes)
    corpus = corpus.keep(~corpus.rows["source"].str.startswith("hupd"), "non-commercial licence")
    return corpus.keep(corpus.rows["filing_date"] != "", "no filing date")


def build(outcomes: Path, folder: Path) -> Manifest:
    corpus = usable_rows(outcomes)
    with tempfile.TemporaryDirectory() as work:
        train(outcomes, RECIPE, folder, Path(work), corpus)
    manifest = Manifest.read(folder)
    sources = prepare(corpus, RECIPE.seed, cross_validate=True).rows["source"].value_counts()
    manifest = replace(
        manifest,
        name="starter",
        training=manifest.training | {"rows_by_source": sources.to_dict()},
        hub_weights=shipping.source_of(BASE, REVISIONS[BASE]),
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
            shipping.strip(draft)


if __name__ == "__main__":
    main()
