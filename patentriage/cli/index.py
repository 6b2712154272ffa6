"""patentriage index"""

import sys
from contextlib import AbstractContextManager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from patentriage import home
from patentriage.cli import options
from patentriage.errors import Exit, UserError
from patentriage.intake.columns import Reading
from patentriage.intake.idea import Idea, tidy
from patentriage.intake.inputs import Inputs
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.escape import plain

if TYPE_CHECKING:
    from patentriage.evidence.writer import Writer

public = click.option(
    "--public",
    is_flag=True,
    help="Every record is published, so it may go to an LLM with an escalated idea.",
)


@click.group()
def index() -> None:
    """Build and search indexes of your own records.

    Records come from the files that `screen` reads. A table may add id, status, claims,
    description and oa_text.
    """


@index.command()
@options.idea_files
@click.option("-o", "--output", type=click.Path(path_type=Path), help="A new folder.")
@click.option("--name", help="In place of -o: keep it in the tool's home, under this name.")
@options.reading
@public
@options.setting("device")
@options.table_or_json
def build(
    files: tuple[str, ...],
    output: Path | None,
    name: str | None,
    reading: Reading,
    public: bool,
    device: str,
    output_format: str,
) -> None:
    """Make an index.

    \b
    patentriage index build portfolio.csv -o ours
    """
    from patentriage.evidence.writer import creating

    if name and not output:
        output = home.new_named("indexes", name, "casebook")
    elif name or not output:
        raise click.UsageError("Give either -o DIR or --name NAME.")
    _load(
        Inputs(files, reading), output, creating(output, not public), False, device, output_format
    )


@index.command()
@options.idea_files
@options.setting("index", "NAME|DIR")
@click.option("--replace", is_flag=True, help="Let a new text take over an id that is in use.")
@options.reading
@public
@options.setting("device")
@options.table_or_json
def add(
    files: tuple[str, ...],
    index: str,
    replace: bool,
    reading: Reading,
    public: bool,
    device: str,
    output_format: str,
) -> None:
    """Add records, and update the status of those already there.

    \b
    patentriage index add new.csv --index ours
    """
    from patentriage.evidence.writer import extending

    if index == "casebook":
        raise UserError("The casebook cannot be changed. Name your own index with --index.")
    folder = home.locate("indexes", index, "casebook")
    _load(
        Inputs(files, reading),
        folder,
        extending(folder, not public),
        replace,
        device,
        output_format,
    )


def _load(
    inputs: Inputs,
    folder: Path,
    writing: AbstractContextManager["Writer"],
    replace: bool,
    device: str,
    output_format: str,
) -> None:
    from patentriage.evidence.loading import load_ideas
    from patentriage.evidence.store import IndexManifest

    counts = load_ideas(inputs, folder, writing, replace, device)
    manifest = IndexManifest.read(folder)
    if output_format == "json":
        print_json(counts | {"records": manifest.records, "private": manifest.private})
    else:
        changes = ", ".join(f"{count:,} {change}" for change, count in counts.items() if count)
        privacy = "private" if manifest.private else "public"
        print(plain(f"{changes}. {folder} is {privacy} and holds {manifest.records:,} records."))
    sys.exit(Exit.SOME_FAILED if counts["failed"] else Exit.DONE)


@index.command()
@click.argument("text")
@options.setting("index", "NAME|DIR")
@options.setting("k", "N")
@options.setting("search")
@options.setting("device")
@options.table_or_json
def search(
    text: str, index: str, k: int | None, search: str, device: str, output_format: str
) -> None:
    """Show the records nearest to some words.

    \b
    patentriage index search "adjustable pedal with a position sensor" -k 5
    """
    from patentriage.evidence.retriever import Retriever
    from patentriage.render.evidence import PRECEDENTS_CAVEAT, evidence_table
    from patentriage.runtime.compute import Compute

    if not tidy(text):
        raise UserError("Give some words to search for.")
    retriever = Retriever(index, "natural", k, Compute(device), search)
    [found] = retriever.find([Idea("query", abstract=tidy(text))])
    if found.note:
        notice(found.note)
    if output_format == "json":
        print_json([match.to_json() for match in found.matches])
        return
    console().print(evidence_table(found.matches))
    if retriever.manifest.kind == "precedents":
        console().print(PRECEDENTS_CAVEAT, style="dim")


@index.command()
@click.argument("name", required=False, metavar="[NAME|DIR]")
@options.setting("index", "NAME|DIR")
@options.table_or_json
def info(name: str | None, index: str, output_format: str) -> None:
    """Describe an index.

    \b
    patentriage index info ours
    """
    from patentriage.evidence.casebook import find_index
    from patentriage.evidence.store import Snapshot

    folder = find_index(name or index)
    manifest = Snapshot(folder).manifest
    if output_format == "json":
        print_json({"path": str(folder), **asdict(manifest)})
        return
    rows = [
        ("Folder", folder),
        ("Holds", f"{manifest.records:,} {manifest.kind}, {manifest.dates}"),
        ("Status", ", ".join(f"{n:,} {status}" for status, n in manifest.statuses.items())),
        ("In full", f"{manifest.whole:,} with claims or a description"),
        ("Private", "yes" if manifest.private else "no"),
        ("Embedder", manifest.embedder["name"]),
        ("Updated", manifest.updated),
    ]
    console().print(table(["", ""], rows))
