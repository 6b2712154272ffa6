from pathlib import Path

import click

from patentriage.cli.eqe import options
from patentriage.cli.eqe.examining import Examiner
from patentriage.cli.llm_options import LlmOptions, llm_options
from patentriage.cli.options import table_or_json
from patentriage.eqe.comparison import experiments
from patentriage.eqe.comparison.entrants import Entrant
from patentriage.eqe.law import library
from patentriage.render.eqe import previews, sweeps


@click.command()
@click.argument(
    "file", metavar="SWEEP.toml", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@options.years("These exams, in place of the file's.")
@llm_options(many=True)
@options.runs_dir
@options.yes
@table_or_json
def sweep(
    file: Path,
    exams: list[str],
    llm: LlmOptions,
    runs_dir: Path | None,
    yes: bool,
    output_format: str,
) -> None:
    """Run the experiments in a TOML file: temperatures, prompts, regimes, platforms, grounding.

    Each value of a list is tried. --llm, --year, --temperature and --max-tokens take the place of
    what the file says. The same command again resumes. `eqe report` plots the results.

    \b
    A whole file:
      models = ["ollama/llama3.1"]
      years = 2015
      part = "legal"
      [[experiment]]
      temperature = [0, 0.3, 0.7, 1]
      repeats = 5
      [[experiment]]
      justify = [false, true]

    \b
    patentriage eqe sweep examples/sweep.toml --llm ollama/llama3.1
    patentriage eqe sweep examples/study.toml --dry-run
    """
    from patentriage.eqe.runs.sweep import read

    flags = {
        "models": list(llm.names) if llm.named else None,
        "years": exams or None,
        "temperature": llm.temperature,
        "max_tokens": llm.max_tokens,
    }
    plans = read(file, {key: value for key, value in flags.items() if value is not None})
    with Examiner(plans, llm, runs_dir) as examiner:
        if llm.dry_run:
            previews.print_calls(examiner.examinations, output_format, in_full=False)
            return
        examiner.ask(yes)
    law = library.load(required=False)
    runs = [run for examination in examiner.examinations for run in examination.runs]
    entrants = [Entrant(e.setup.label, e.sittings(), law) for e in examiner.examinations]
    sweeps.print_sweep(entrants, experiments.build(runs, law), output_format)
    examiner.conclude()
