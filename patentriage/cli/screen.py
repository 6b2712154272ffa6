"""patentriage screen"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from patentriage.cli import options
from patentriage.cli.escalating import Escalating, escalation_options
from patentriage.errors import Exit, UserError
from patentriage.intake.inputs import Inputs
from patentriage.render import records
from patentriage.render.console import notice, progress
from patentriage.render.output import open_output
from patentriage.settings import one_of

if TYPE_CHECKING:
    from patentriage.triage.escalation import Escalation
    from patentriage.triage.result import Result
    from patentriage.triage.tally import Tally

FORMATS = ("table", "json", "jsonl", "csv")


@click.command()
@options.idea_files
@click.option(
    "--format",
    "output_format",
    type=one_of(*FORMATS),
    help="Output format.  [default: the suffix of -o, else table]",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
@options.setting("model", "NAME|DIR")
@options.setting("index", "NAME|DIR")
@options.setting("evidence")
@options.setting("k", "N")
@options.setting("threshold", "T")
@options.setting("device")
@click.option(
    "--fail-on",
    type=one_of("risk", "uncertain"),
    multiple=True,
    help="Exit with status 3 if any idea is decided as adverse, or left uncertain. Repeatable.",
)
@escalation_options
def screen(
    files: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    device: str,
    fail_on: tuple[str, ...],
    escalating: Escalating,
    **choices: Any,
) -> None:
    """Score ideas for obviousness risk, and show similar cases.

    Give text files (a title line, then the abstract), tables with title and abstract columns
    (CSV, JSONL, Parquet), folders of them, or - for standard input.

    \b
    patentriage screen idea.txt
    patentriage screen portfolio.csv --index ours -o results.csv
    patentriage screen idea.txt --dry-run
    patentriage screen idea.txt --escalate
    """
    from patentriage.runtime.compute import compute_for
    from patentriage.triage.pipeline import Choices, Pipeline
    from patentriage.triage.tally import Tally

    output_format = output_format or _format_of(output)
    inputs = Inputs(files)
    if output and inputs.includes(output):
        raise UserError(f"{output} is also an input. Write the results to another file.")
    total = inputs.count()
    tally = Tally(fail_on)

    if escalating.llm.dry_run:
        output = None  # a preview must not replace results

    with ExitStack() as stack:
        compute = stack.enter_context(compute_for(device, total, output))
        out = stack.enter_context(open_output(output, output_format))
        pipeline = Pipeline(Choices(**choices), compute)
        results = pipeline.screen(inputs)
        if escalation := escalating.start(pipeline.basis.model):
            stack.enter_context(escalation.client)
            if escalating.llm.dry_run:
                sys.exit(_preview(escalation, tally, results, output_format))
            results = escalation.verify(results)
        # A bar would tear through results on the same terminal; there the rows show progress.
        advance = stack.enter_context(progress("Screening", total, bar=not out.isatty()))
        results = tally.count(results, advance)
        if output_format != "table" or output or total == 1:
            results = _announce(results)
        _write(results, output_format, out)
        if not tally.scored:
            raise UserError("Nothing was scored.")  # which leaves an existing -o file as it was

    if output_format != "table" and (total > 1 or output_format == "csv" or tally.cut):
        notice(f"{tally}. {pipeline.basis.model.summary}")
    if escalation:
        notice(f"Language model: {escalation.client.budget}.")
        if escalation.interrupted:
            raise KeyboardInterrupt
    sys.exit(Exit.MATCHED if tally.matched else Exit.SOME_FAILED if tally.failed else Exit.DONE)


def _preview(
    escalation: "Escalation", tally: "Tally", results: Iterable["Result"], output_format: str
) -> Exit:
    from patentriage.render.preview import print_previews

    price = escalation.client.price
    previews = escalation.previews(_announce(tally.count(results, lambda: None)))
    print_previews(previews, output_format, price.source if price else None)
    return Exit.UNUSABLE if not tally.scored else Exit.SOME_FAILED if tally.failed else Exit.DONE


def _format_of(output: Path | None) -> str:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    if suffix in ("xlsx", "docx", "html", "pdf", "parquet"):
        raise UserError(f"Cannot write .{suffix} files. The formats are: {', '.join(FORMATS)}.")
    return suffix if suffix in FORMATS else "table"


def _announce(results: Iterable["Result"]) -> Iterator["Result"]:
    """A failure must reach the user, even where a program or a file takes the results."""
    for result in results:
        if result.error:
            notice(f"{result.idea.id}: {result.error}")
        yield result


def _write(results: Iterable["Result"], output_format: str, out: TextIO) -> None:
    if output_format == "table":
        from patentriage.render.screening import write_table

        write_table(results, out)
    else:
        writers = {
            "json": records.write_json,
            "jsonl": records.write_jsonl,
            "csv": records.write_csv,
        }
        writers[output_format](results, out)
