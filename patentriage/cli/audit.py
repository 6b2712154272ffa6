"""patentriage audit"""

import csv
import shutil
import sys
from dataclasses import asdict, fields

import click

from patentriage import home
from patentriage.errors import Exit
from patentriage.llm import audit as log
from patentriage.llm.budget import dollars
from patentriage.render.console import notice, print_json
from patentriage.render.escape import plain, spreadsheet_cell, to_json
from patentriage.settings import one_of


@click.group(invoke_without_command=True)
@click.option(
    "--format",
    "output_format",
    type=one_of("table", "json", "jsonl", "csv"),
    default="table",
    help="Output format.",
)
@click.pass_context
def audit(ctx: click.Context, output_format: str) -> None:
    """Show each transfer to a language model: when, where, by what consent, and its cost.

    \b
    patentriage audit --format csv > transfers.csv
    """
    if ctx.invoked_subcommand:
        return
    transfers, damaged = log.read()
    rows = [asdict(transfer) for transfer in transfers]
    if output_format == "json":
        print_json(rows)
    elif output_format == "jsonl":
        sys.stdout.writelines(f"{to_json(row)}\n" for row in rows)
    elif output_format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(field.name for field in fields(log.Transfer))
        writer.writerows(map(spreadsheet_cell, row.values()) for row in rows)
    else:
        _print_lines(transfers)
    if damaged:
        notice(f"These lines of {log.path()} are damaged: {', '.join(map(str, damaged))}.")
        sys.exit(Exit.SOME_FAILED)


def _print_lines(transfers: list[log.Transfer]) -> None:
    """One line each, however narrow the terminal, so that grep finds a whole transfer."""
    if not transfers:
        print("Nothing has been sent.")
        return
    for each in transfers:
        text = f"idea {each.idea_sha256:.12}" if each.idea_sha256 else f"{each.payload_sha256:.12}"
        consent = each.consent + (", in a batch" if each.batch else "")
        cost = "cost unknown" if each.cost is None else dollars(each.cost)
        cells = (each.time, each.destination, each.model, consent, text, each.outcome, cost)
        print(plain("  ".join(cells)))
    known = dollars(sum(each.cost or 0 for each in transfers))
    notice(f"Transfers: {len(transfers):,}. Known cost: {known}. The log is {log.path()}.")


@audit.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def purge(yes: bool) -> None:
    """Delete all that the tool has kept of its own accord that holds or discusses an idea.

    The audit log, which holds no text, stays. So do exam replies, and the indexes and result files
    that you made.

    \b
    patentriage audit purge --yes
    """
    folder = home.confidential()
    count = sum(path.is_file() and path.suffix != ".lock" for path in folder.rglob("*"))
    if count and not yes and sys.stdin.isatty():
        question = f"Delete {count:,} file(s) in {folder}? Replies would have to be bought again."
        click.confirm(question, abort=True, err=True)
    shutil.rmtree(folder)
    notice(f"Deleted {count:,} file(s). The audit log is kept.")
    if indexes := home.names("indexes"):
        notice(f"Your indexes are kept too, in {home.root() / 'indexes'}: {', '.join(indexes)}.")
