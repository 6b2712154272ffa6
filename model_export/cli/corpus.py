"""patentriage corpus"""

from pathlib import Path
from typing import Any

import click

from model_export.cli import options
from model_export.corpus.rules import LICENCES, Order
from patentriage.cli.options import setting, table_or_json
from patentriage.errors import needs_extra
from patentriage.render.console import notice, print_json
from patentriage.render.escape import plain
from patentriage.settings import one_of


@click.group()
def corpus() -> None:
    """Make and describe tables to train on.

    A corpus has title, abstract and status, and may have id, filing_date, family, main_cpc,
    art_unit, source and split.
    """


@corpus.command()
@options.output("FILE", "A new Parquet file.")
@options.order
@table_or_json
def build(output: Path, output_format: str, **order: Any) -> None:
    """Label US applications from HUPD and the USPTO's office actions.

    Without --size this downloads about 5 GB for each year. Run it again to resume.

    \b
    patentriage corpus build --oard office_actions.csv.zip --size 10000 -o corpus.parquet
    """
    with needs_extra("train"):
        from model_export.corpus.build import build_corpus

    build_corpus(Order(**order), output)
    notice(LICENCES)
    _describe(output, output_format)


@corpus.command("import")
@click.argument("table", type=options.FILE)
@options.output("FILE", "A new Parquet file.")
@click.option(
    "--split",
    type=one_of("time", "random"),
    help="Test on the latest filings, or on random families.  [default: the table's, else random]",
)
@options.seed
@table_or_json
def import_(table: Path, output: Path, split: str | None, seed: int, output_format: str) -> None:
    """Clean and split your own table of outcomes.

    \b
    patentriage corpus import outcomes.csv -o corpus.parquet
    """
    with needs_extra("train"):
        from model_export.corpus.firm import import_corpus

    import_corpus(table, output, split, seed)
    _describe(output, output_format)


@corpus.command()
@click.argument("table", type=options.FILE, metavar="CORPUS")
@table_or_json
def info(table: Path, output_format: str) -> None:
    """Count a corpus's rows, and say what was dropped.

    \b
    patentriage corpus info outcomes.csv
    """
    _describe(table, output_format)


@corpus.command()
@click.argument("table", type=options.FILE, metavar="CORPUS")
@options.output("DIR", "A new folder for the index.")
@click.option("--public", is_flag=True, help="Every row is published, so it may go to an LLM.")
@setting("device")
@table_or_json
def index(table: Path, output: Path, public: bool, device: str, output_format: str) -> None:
    """Build an evidence index from the training split alone.

    \b
    patentriage corpus index corpus.parquet -o ours-index
    """
    with needs_extra("train"):
        from model_export.corpus.indexing import build_index
        from model_export.corpus.table import read_corpus
        from patentriage.evidence.store import IndexManifest

        build_index(read_corpus(table), output, not public, device)
    manifest = IndexManifest.read(output)
    if output_format == "json":
        print_json({"path": str(output), "records": manifest.records, "private": manifest.private})
    else:
        privacy = "private" if manifest.private else "public"
        print(plain(f"{output} is {privacy} and holds {manifest.records:,} records."))


def _describe(table: Path, output_format: str) -> None:
    with needs_extra("train"):
        from model_export.corpus.summary import show, summarise

    (print_json if output_format == "json" else show)(summarise(table))
