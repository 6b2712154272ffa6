import sys
from contextlib import ExitStack
from pathlib import Path

import click

from patentriage.cli.eqe.options import years
from patentriage.cli.llm_options import LlmOptions, llm_options
from patentriage.cli.options import table_or_json
from patentriage.eqe.comparison.boards import Entrant
from patentriage.eqe.papers import library
from patentriage.eqe.papers.model import PARTS
from patentriage.eqe.runs.examination import Examination, conduct
from patentriage.eqe.runs.folder import default_root
from patentriage.eqe.runs.setup import BASELINES, REGIMES, Setup
from patentriage.errors import Exit
from patentriage.llm import Client
from patentriage.llm.budget import dollars
from patentriage.render.console import notice, progress
from patentriage.render.eqe import previews, results
from patentriage.settings import one_of

ASK_ABOVE = 2.0  # US$


@click.command()
@years("A year, 2012-2016, all (that are imported), sample, or your own exam.", required=True)
@llm_options(many=True)
@click.option(
    "--part",
    type=one_of(*PARTS),
    default="all",
    show_default=True,
    help="Questions 1-10, 11-20, or both.",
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
    "--repeats",
    type=click.IntRange(1, 1000),
    default=1,
    metavar="N",
    help="Sit each paper N times.",
)
@click.option(
    "--runs-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the run folders go.  [default: the tool's home]",
)
@click.option("--yes", "-y", is_flag=True, help=f"Do not ask before spending over ${ASK_ABOVE:g}.")
@table_or_json
def run(
    exams: list[str],
    llm: LlmOptions,
    part: str,
    regime: str,
    justify: bool,
    repeats: int,
    runs_dir: Path | None,
    yes: bool,
    output_format: str,
) -> None:
    """Put papers to language models, and mark their answers.

    A missing year is downloaded. The same command again resumes, or marks the stored replies for
    free. These baselines need no key: --llm always-true, --llm always-false, --llm random.
    """
    with ExitStack() as clients:
        models: list[tuple[Setup, Client | None]] = []
        for model in dict.fromkeys(llm.names):
            if (baseline := model.lower().removeprefix("baseline/")) in BASELINES:
                models.append((Setup(baseline), None))
                continue
            client = Client(llm.endpoint(model), llm.limits, consent="eqe run", confidential=False)
            url = None if client.endpoint.is_providers_own else client.endpoint.url
            setup = Setup(
                client.endpoint.name, url, regime, justify, llm.temperature, llm.max_tokens
            )
            models.append((setup, clients.enter_context(client)))
        if not llm.dry_run and set(exams) - {*library.names(), library.SAMPLE}:
            from patentriage.eqe.papers.fetching import fetch_missing

            fetch_missing(exams)
        papers = list(map(library.load, exams))
        root = runs_dir or default_root()
        examinations = [Examination(*model, papers, part, repeats, root) for model in models]

        cost = sum(map(previews.announce, examinations))
        if llm.dry_run:
            previews.print_calls(examinations, output_format)
            return
        for examination in examinations:
            if examination.client and examination.estimate.calls:
                examination.client.connect()  # a missing key stops all models before any is paid
        if cost > ASK_ABOVE and not yes and llm.max_cost is None and _is_attended():
            click.confirm(f"Spend about {dollars(cost)}?", abort=True, err=True)
        with progress("Asking", sum(len(e.due) for e in examinations)) as advance:
            failures = conduct(examinations, advance)

    entrants = [Entrant(e.setup.label, e.sittings(), {}) for e in examinations]
    results.print_results(entrants, output_format, [[r.path for r in e.runs] for e in examinations])
    if llm.limits.budget.calls:
        notice(f"Sent {llm.limits.budget}.")
    if failures:
        notice("\n".join([*failures, "The same command again asks only for what is missing."]))
        click.get_current_context().exit(Exit.SOME_FAILED)


def _is_attended() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
