import sys
from pathlib import Path

import click

from patentriage.cli.eqe.options import bertscore
from patentriage.cli.options import table_or_json
from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.law import library as law
from patentriage.eqe.papers import library
from patentriage.eqe.runs.folder import Run
from patentriage.eqe.scoring import sheet
from patentriage.eqe.scoring.overlap import overlap
from patentriage.errors import Exit, UserError
from patentriage.render.console import notice
from patentriage.render.eqe import results


@click.command()
@click.argument("answers", metavar="ANSWERS.csv|RUN", type=click.Path(exists=True, path_type=Path))
@click.option("--year", "name", metavar="Y", help="The paper that a table of answers is for.")
@bertscore
@table_or_json
def score(answers: Path, name: str | None, encoder: str | None, output_format: str) -> None:
    """Mark a table of answers against the whole paper, or a run's folder again.

    The table has the columns statement (such as 7.3) and answer, and may add justification.

    \b
    patentriage eqe score --year 2015 answers.csv
    patentriage eqe score runs/2015-ollama-llama3.1-0a1b2c3d4e5f --bertscore
    """
    if answers.is_dir():
        run = Run.open(answers)
        if name and name.lower() != run.paper.name:
            raise UserError(f"This run is of {run.paper.name}, not of {name}.")
        label, sittings = run.setup.label, run.sittings()
    elif name:
        label, sittings = answers.name, [sheet.read(answers, library.load(name.lower()))]
    else:
        raise UserError("Say which paper the answers are for, with --year.")
    entrant = Entrant(label, sittings, law.load(required=False), overlap(sittings, encoder))
    results.print_results([entrant], output_format)
    if output_format == "table" and len(sittings) == 1:
        results.print_mistakes(sittings[0])
    if missing := sum(sitting.missing_replies for sitting in sittings):
        notice(f"{missing:,} call(s) have no reply, so this score is too low. Finish the run.")
        sys.exit(Exit.SOME_FAILED)
