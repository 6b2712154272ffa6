"""patentriage screen"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patentriage.cli import options
from patentriage.cli.escalating import Escalating, escalation_options
from patentriage.cli.referencing import Referencing, reference_options
from patentriage.errors import Exit, UserError
from patentriage.intake.columns import Reading
from patentriage.intake.inputs import Inputs
from patentriage.render import formats
from patentriage.render.console import notice, progress
from patentriage.render.output import open_output
from patentriage.settings import one_of

if TYPE_CHECKING:
    from patentriage.triage.escalation import Escalation
    from patentriage.triage.result import Result
    from patentriage.triage.tally import Tally


@click.command()
@options.idea_files
@click.option(
    "--format",
    "output_format",
    type=one_of(*formats.WRITERS),
    help="Output format.  [default: the suffix of -o, else table]",
)
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)
@options.reading
@options.setting("model", "NAME|DIR")
@reference_options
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
    reading: Reading,
    referencing: Referencing,
    device: str,
    fail_on: tuple[str, ...],
    escalating: Escalating,
    **choices: Any,
) -> None:
    """Score ideas for obviousness risk, and show similar cases.

    Give disclosures (DOCX, PDF, Markdown, USPTO XML, or text with a title line), tables with title
    and abstract columns (XLSX, CSV, JSONL, Parquet), folders of them, or - for standard input.

    \b
    patentriage screen idea.txt
    patentriage screen disclosure.docx --against pdfs/ --chart -o memo.docx
    patentriage screen draft.docx --against lens.csv --claim 1 --ids ids.xlsx
    patentriage screen portfolio.xlsx --index ours -o results.html
    patentriage screen idea.txt --dry-run
    patentriage screen idea.txt --escalate
    """
    from patentriage.runtime.compute import compute_for
    from patentriage.triage.pipeline import Choices, Pipeline
    from patentriage.triage.tally import Tally

    output_format = formats.format_for(output_format, output)
    inputs = Inputs(files, replace(reading, titles_suffice=False))
    referencing.check_files(inputs, output)
    total = inputs.count()
    formats.check_room(output_format, total)
    tally = Tally(fail_on)

    if escalating.llm.dry_run:
        output = None  # a preview must not replace results

    with ExitStack() as stack:
        compute = stack.enter_context(compute_for(device, total, output))
        out = stack.enter_context(open_output(output, output_format))
        search, tally.unread = referencing.prepare(inputs, device)
        pipeline = Pipeline(Choices(**choices, **search), compute)
        results = pipeline.screen(inputs)
        if escalation := escalating.start(pipeline.basis.model):
            stack.enter_context(escalation.client)
            if escalating.llm.dry_run:
                sys.exit(_preview(escalation, tally, results, output_format))
            if search["chart"] and escalation.verifier.shares(pipeline.basis):
                notice("The chart goes with each, and has the words of any claim that is charted.")
            results = escalation.verify(results)
        # A bar would tear through results on the same terminal; there the rows show progress.
        advance = stack.enter_context(progress("Screening", total, bar=not out.isatty()))
        results = tally.count(results, advance)
        if output_format != "table" or output or total == 1:
            results = _announce(results)
        results = stack.enter_context(referencing.listed(results, pipeline.basis, output_format))
        formats.writer(output_format)(results, out)
        if not tally.scored:
            raise UserError("Nothing was scored.")  # which leaves an existing -o file as it was

    if output_format != "table" and (total > 1 or output_format == "csv" or tally.cut):
        notice(f"{tally}. {pipeline.basis.model.summary}")
    if escalation:
        notice(f"Language model: {escalation.client.budget}.")
        if escalation.interrupted:
            raise KeyboardInterrupt
    sys.exit(Exit.MATCHED if tally.matched else tally.status)


def _preview(
    escalation: "Escalation", tally: "Tally", results: Iterable["Result"], output_format: str
) -> Exit:
    from patentriage.render.preview import print_previews

    price = escalation.client.price
    previews = escalation.previews(_announce(tally.count(results, lambda: None)))
    print_previews(previews, output_format, price.source if price else None)
    return tally.status


def _announce(results: Iterable["Result"]) -> Iterator["Result"]:
    """A failure must reach the user, even where a program or a file takes the results."""
    for result in results:
        if result.error:
            notice(f"{result.idea.id}: {result.error}")
        yield result
