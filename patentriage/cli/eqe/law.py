"""patentriage eqe law"""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from patentriage.cli import options
from patentriage.eqe.deadlines.notation import read_date
from patentriage.eqe.law import checking, library
from patentriage.eqe.law.model import Edition
from patentriage.errors import Exit, UserError
from patentriage.intake.decoding import decode
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.escape import plain

MAX_TEXT_MB = 5
UNFINISHED = (
    "The law is not all embedded, so search goes by keywords and cross-references alone. "
    "Importing any of the texts again finishes it."
)


def _day(ctx: click.Context, param: click.Parameter, typed: str | None) -> str | None:
    return str(read_date(typed)) if typed else None


on = click.option("--on", "day", metavar="DATE", callback=_day, help="Go by the law of this day.")


@click.group()
def law() -> None:
    """Import the EPC, the PCT and the Guidelines, search them, and check citations."""


@law.command("import")
@click.argument(
    "paths",
    nargs=-1,
    required=True,
    metavar="FILE|DIR...",
    type=click.Path(exists=True, path_type=Path),
)
@click.option(
    "--edition", "day", metavar="DATE", callback=_day, help="From when these texts are in force."
)
@options.setting("device")
@options.table_or_json
def import_(paths: tuple[Path, ...], day: str | None, device: str, output_format: str) -> None:
    """Import the official PDFs, or CSV files with the columns ref and content.

    Editions stand side by side. Once they are listed, you can check and search. Embedding them
    for search by meaning follows, and resumes if it is interrupted.

    \b
    patentriage eqe law import epc.pdf pct.pdf guidelines.csv.gz
    patentriage eqe law import rules-2015.csv --edition 2015-04-01
    """
    from patentriage.eqe.law import importing
    from patentriage.eqe.law.index import Index

    imported = importing.import_files(paths, day)
    index = Index(library.load())
    _print_editions(imported.editions, output_format)
    sys.stdout.flush()
    try:
        index.embed(device)
    except UserError as error:
        notice(f"{error}\n{UNFINISHED}")
        sys.exit(Exit.SOME_FAILED)
    sys.exit(Exit.SOME_FAILED if imported.failed else Exit.DONE)


@law.command("list")
@options.table_or_json
def list_(output_format: str) -> None:
    """List the imported editions.

    \b
    patentriage eqe law list
    """
    _print_editions(library.load().editions, output_format)


@law.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--edition", "day", metavar="DATE", callback=_day, help="Only that of this date.")
@options.table_or_json
def remove(file: Path, day: str | None, output_format: str) -> None:
    """Forget the editions that came from FILE, and list them. The file itself is left alone.

    \b
    patentriage eqe law remove rules-2015.csv
    """
    _print_editions(library.remove(file.name, day), output_format)


def _print_editions(editions: Sequence[Edition], output_format: str) -> None:
    keys = ("text", "edition", "provisions", "file")
    rows = [(str(e.instrument), e.date, len(e.provisions), e.file) for e in editions]
    if output_format == "json":
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        shown = sorted((text, day or "undated", *rest) for text, day, *rest in rows)
        console().print(table([key.title() for key in keys], shown))


@law.command()
@click.argument("text")
@click.option(
    "-k", type=click.IntRange(1, 100), default=10, metavar="N", help="How many.  [default: 10]"
)
@on
@options.setting("device")
@options.table_or_json
def search(text: str, k: int, day: str | None, device: str, output_format: str) -> None:
    """Find the provisions that bear on a question, or look one up.

    \b
    patentriage eqe law search "language of a divisional application" -k 5
    patentriage eqe law search "R. 126(2)" --on 2015-02-23 -k 1
    """
    from rich.padding import Padding

    from patentriage.eqe.law.index import Index
    from patentriage.eqe.law.search import Searcher

    text, texts = _text(text), library.load()
    searcher = Searcher(texts, Index(texts), device)
    if not searcher.by_meaning:
        notice(UNFINISHED)
    hits = searcher.search(text, k, day)
    if output_format == "json":
        print_json([hit.to_json() for hit in hits])
        return
    out = console()
    if not hits:
        out.print("Nothing was found.")
    for hit in hits:
        out.print(plain(f"{hit.place}  {hit.title}"), style="bold")
        for line, style in [(hit.text, ""), (hit.edition, "dim"), (hit.caution, "yellow")]:
            if line:
                out.print(Padding.indent(plain(line), 2), style=style)
        out.print()


@law.command()
@click.argument("text", metavar="TEXT|-")
@on
@options.table_or_json
def check(text: str, day: str | None, output_format: str) -> None:
    """Say whether each provision that a text cites exists.

    \b
    patentriage eqe law check "Art. 54(3) EPC, R. 126(9) and GL A-IV 1.4.3"
    patentriage eqe law check - < opinion.txt
    """
    findings = checking.check(_text(text), library.load(), day)
    if output_format == "json":
        print_json([finding.to_json() for finding in findings])
        return
    distinct = {finding.citation: finding for finding in findings}.values()
    if distinct:
        rows = [(finding.citation, finding.verdict, finding.reason) for finding in distinct]
        grid = table(["Citation", "Verdict", "Why"], rows)
        grid.columns[1].no_wrap = True
        console().print(grid)
    counts = Counter(finding.verdict for finding in distinct)
    print("; ".join(f"{verdict}: {n}" for verdict, n in counts.items()) or "No citation found.")


def _text(typed: str) -> str:
    limit = MAX_TEXT_MB * 10**6
    data = sys.stdin.buffer.read(limit + 1) if typed == "-" else os.fsencode(typed)
    if len(data) > limit:
        raise UserError(f"The text is longer than {MAX_TEXT_MB} MB.")
    text = decode(data)
    if not text.strip():
        raise UserError("Give some text.")
    return text
