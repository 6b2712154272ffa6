import click

from patentriage.cli.options import table_or_json
from patentriage.eqe.papers import facts, library
from patentriage.render.console import console, notice, print_json
from patentriage.render.eqe import papers


@click.command("list")
@table_or_json
def list_(output_format: str) -> None:
    """List the exams that are ready to run.

    \b
    patentriage eqe list --format json
    """
    names = library.names()
    summaries = [papers.summary(library.load(name)) for name in [*names, library.SAMPLE]]
    if output_format == "json":
        print_json(summaries)
        return
    console().print(papers.listing(summaries))
    if missing := [str(year) for year in facts.by_year() if str(year) not in names]:
        notice(f"Not imported: {', '.join(missing)}.\nTo download them: patentriage eqe fetch")
