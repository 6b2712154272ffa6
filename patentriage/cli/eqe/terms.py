from dataclasses import asdict
from pathlib import Path

import click

from patentriage.cli.eqe import options
from patentriage.cli.options import setting
from patentriage.eqe.comparison.report import Report
from patentriage.eqe.terms import similarity, sources
from patentriage.llm import resolve
from patentriage.render.eqe import heat, reports


@click.command()
@click.option(
    "--llm",
    "names",
    metavar="PROVIDER/MODEL",
    multiple=True,
    help="Repeat it for several.  [default: the built-in embedder]",
)
@setting("base_url", "URL")
@setting("timeout", "SECONDS")
@click.option("--term", "extra", metavar="TEXT", multiple=True, help="Add this term.")
@options.page_or_json
def terms(
    names: tuple[str, ...],
    base_url: str | None,
    timeout: float,
    extra: tuple[str, ...],
    output_format: str,
    output: Path | None,
) -> None:
    """Show how close a model holds novel, inventive, obvious and their kin, beside control terms.

    With transformers/HUB_ID or transformers/DIR, the vectors come from the model's table of token
    embeddings. Any other model is asked at its server's /v1/embeddings. `eqe report` shows the
    latest heat map of each model.

    \b
    patentriage eqe terms --llm transformers/HuggingFaceTB/SmolLM2-135M-Instruct
    patentriage eqe terms --term anticipated --term original -o terms.html
    """
    words = similarity.terms_with(extra)
    found = [sources.measure(resolve(name, base_url), words, timeout) for name in names]
    found = found or [sources.built_in(words)]
    for each in found:
        similarity.keep(each)
    if output_format == "table":
        heat.print_terms(found)
    records = list(map(asdict, found))
    record = records[0] if len(records) == 1 else records
    reports.write(Report(terms=found), lambda: record, output_format, output)
