from pathlib import Path

import click

from patentriage.cli.eqe import options
from patentriage.cli.eqe.examining import Examiner
from patentriage.cli.llm_options import LlmOptions, llm_options
from patentriage.cli.options import table_or_json
from patentriage.eqe.papers.model import PARTS
from patentriage.eqe.runs.setup import REGIMES, Setup, Syllabus
from patentriage.render.eqe import previews, results
from patentriage.settings import one_of


@click.command()
@options.years("A year, 2012-2016, all (that are imported), sample, or your exam.", required=True)
@llm_options(many=True)
@click.option(
    "--part",
    type=one_of(*PARTS),
    default="all",
    show_default=True,
    help="Questions 1-10, 11-20, or both.",
)
@click.option(
    "--question", "questions", metavar="N", type=int, multiple=True, help="Only this one."
)
@click.option(
    "--regime",
    type=one_of(*REGIMES),
    default="question",
    show_default=True,
    help="What one call holds: a question, ten questions, or the paper's PDF.",
)
@click.option(
    "--justify/--no-justify", default=True, help="Ask for justifications.  [default: yes]"
)
@click.option(
    "--grounded",
    is_flag=True,
    help="Give the model the relevant law, law search and the deadline calculator.",
)
@click.option(
    "--repeats",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Sit each paper N times.",
)
@options.runs_dir
@options.yes
@table_or_json
def run(
    exams: list[str],
    llm: LlmOptions,
    part: str,
    questions: tuple[int, ...],
    regime: str,
    justify: bool,
    grounded: bool,
    repeats: int,
    runs_dir: Path | None,
    yes: bool,
    output_format: str,
) -> None:
    """Put papers to language models, and mark their answers.

    A missing year is downloaded. The same command again resumes, or marks the stored replies for
    free. The baselines always-true, always-false and random need no key.

    \b
    patentriage eqe run --year sample --llm random
    patentriage eqe run --year 2015 --llm anthropic/claude-opus-5-5 --dry-run
    patentriage eqe run --year all --part legal --llm ollama/llama3.1 --grounded
    """
    syllabus = Syllabus(tuple(exams), part, questions, repeats)
    how = regime, justify, llm.temperature, llm.max_tokens, grounded
    plans = [(Setup(model, None, *how), syllabus) for model in llm.names]
    with Examiner(plans, llm, runs_dir) as examiner:
        if llm.dry_run:
            previews.print_calls(examiner.examinations, output_format)
            return
        examiner.ask(yes)
    results.print_examinations(examiner.examinations, output_format)
    examiner.conclude()
