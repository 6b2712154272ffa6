"""patentriage evaluate"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from patentriage.cli import options
from patentriage.cli.llm_options import LlmOptions, llm_options
from patentriage.errors import Exit, UserError, needs_extra
from patentriage.render.console import notice
from patentriage.render.escape import to_json
from patentriage.render.output import open_output
from patentriage.settings import one_of

if TYPE_CHECKING:
    pass

FORMATS = ("table", "json", "html")

corpus_argument = click.argument(
    "corpus", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)


@click.command()
@corpus_argument
@click.option(
    "--format",
    "output_format",
    type=one_of(*FORMATS),
    help="Output format.  [default: the suffix of -o, else table]",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the report to this file, and print its summary.",
)
@options.setting("model", "NAME|DIR")
@click.option("--compare", multiple=True, metavar="NAME|DIR", help="Another model. Repeatable.")
@options.setting("index", "NAME|DIR")
@options.setting("evidence")
@options.setting("threshold", "T")
@options.setting("device")
@click.option("--include-seen", is_flag=True, help="Also test on rows that the model trained on.")
@click.option("--no-map", is_flag=True, help="Leave the slow t-SNE map out of the HTML report.")
@click.option(
    "--escalate/--no-escalate",
    default=None,
    help="Consent, for this run, to send a sample of the rows to the language model; or send "
    "nothing, whatever your standing consent.",
)
@click.option(
    "--sample",
    type=click.IntRange(2),
    default=100,
    show_default=True,
    metavar="N",
    help="Rows to send.",
)
@click.option(
    "--runs",
    type=click.IntRange(1, 15),
    default=3,
    show_default=True,
    metavar="N",
    help="Times to ask.",
)
@click.option("--send-private-records", is_flag=True, help="Also send a private index's records.")
@llm_options()
def evaluate(
    corpus: Path, output_format: str | None, output: Path | None, llm: LlmOptions, **chosen: Any
) -> None:
    """Test a model on applications whose outcomes are known.

    CORPUS is a table with title, abstract and status. Its test split is scored, or all of it if
    it has no split column; rows that the model was trained on are left out. Nothing is sent
    unless you give --llm or --escalate.

    \b
    patentriage evaluate outcomes.csv -o report.html
    patentriage evaluate outcomes.csv --model ours --index ours --escalate --max-cost 20
    """
    suffix = (
        output.suffix.lower().lstrip(".").replace("htm", "html", output.suffix == ".htm")
        if output
        else ""
    )
    output_format = output_format or (suffix if suffix in FORMATS else "table")
    if output and output.exists() and output.samefile(corpus):
        raise UserError(f"{output} is the corpus. Write the report to another file.")
    with needs_extra("train"):
        from eval_suite.report.page import render
        from eval_suite.report.terminal import print_summary

    if llm.dry_run:
        _report(corpus, llm, output_format, **chosen)
        return
    with open_output(output, output_format) as out:
        report = _report(corpus, llm, output_format, **chosen)
        if output_format == "table":
            print_summary(report, out)
        else:
            print(
                render(report) if output_format == "html" else to_json(report, indent=2), file=out
            )
    if output:
        print_summary(report, sys.stdout)
        notice(f"Wrote {output}.")
    elif output_format == "table":
        notice("For the full report with plots, add: -o report.html")
    if report["llm"] and report["llm"]["incomplete"]:
        notice(f"{' '.join(report['llm']['notes'])} The same command asks for what is missing.")
        sys.exit(Exit.SOME_FAILED)
