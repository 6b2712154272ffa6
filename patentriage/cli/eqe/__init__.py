"""`patentriage eqe`: one module a subcommand."""

import click

from patentriage.cli.lazy import LazyGroup

COMMANDS = {
    "fetch": ("patentriage.cli.eqe.fetch:fetch", "Download papers from the EPO."),
    "import": ("patentriage.cli.eqe.import_:import_", "Import papers, or questions of your own."),
    "list": ("patentriage.cli.eqe.list_:list_", "List the exams that are ready."),
    "show": ("patentriage.cli.eqe.show:show", "Print a paper with its answers."),
    "run": ("patentriage.cli.eqe.run:run", "Put papers to language models, and mark them."),
    "score": ("patentriage.cli.eqe.score:score", "Mark a table of answers, or a run again."),
    "report": ("patentriage.cli.eqe.report:report", "Compare runs, here and on an HTML page."),
    "sweep": ("patentriage.cli.eqe.sweep:sweep", "Run the experiments in a TOML file."),
    "rate": ("patentriage.cli.eqe.rate:rate", "Have people rate justifications, blind."),
    "terms": ("patentriage.cli.eqe.terms:terms", "Show how close a model holds legal terms."),
    "law": ("patentriage.cli.eqe.law:law", "Import the law, search it, and check citations."),
    "deadline": ("patentriage.cli.eqe.deadline:deadline", "Work out an EPC or PCT time limit."),
}


@click.group(cls=LazyGroup, table=COMMANDS)
def eqe() -> None:
    """Benchmark language models on the pre-examination of the European Qualifying Examination.

    To try it with no key and no download: patentriage eqe run --year sample --llm random
    """
