"""Writes the man pages and docs/commands.md from the commands' own help: python man/generate.py"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from patentriage import __version__
from patentriage.cli.main import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = ROOT / "man" / "man1"


def contexts(
    command: click.Command = main, parent: click.Context | None = None, name: str = "patentriage"
) -> Iterator[click.Context]:
    yield (
        ctx := click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    )
    if isinstance(command, click.Group):
        for child in command.list_commands(ctx):
            yield from contexts(command.get_command(ctx, child) or command, ctx, child)


def page_name(ctx: click.Context) -> str:
    return ctx.command_path.replace(" ", "-")


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("§", r"\(sc")
    return re.sub(r"(?m)^(?=[.'])", r"\\&", escaped)


def man_page(ctx: click.Context, everything: list[click.Context]) -> str:
    command = ctx.command
    lines = [
        f'.TH "{page_name(ctx).upper()}" 1 "" "patentriage {__version__}"',
        f".SH NAME\n{roff(page_name(ctx))} \\- {roff(command.get_short_help_str(200))}",
        f".SH SYNOPSIS\n.B {ctx.command_path}\n{roff(' '.join(command.collect_usage_pieces(ctx)))}",
        ".SH DESCRIPTION",
    ]
    for paragraph in inspect.cleandoc(command.help or "").split("\n\n"):
        text = roff(paragraph.removeprefix("\b\n"))
        lines.append(f".PP\n.EX\n{text}\n.EE" if paragraph.startswith("\b") else f".PP\n{text}")
    lines.append(".SH OPTIONS")
    for parameter in command.get_params(ctx):
        if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
            lines.append(".TP\n\\fB{}\\fP\n{}".format(*map(roff, record)))
    related = [other for other in everything if other.parent is ctx or other is ctx.parent]
    lines += [".SH SEE ALSO", ",\n".join(f"\\fB{roff(page_name(c))}\\fP(1)" for c in related)]
    return "\n".join(lines) + "\n"


def files() -> dict[Path, str]:
    everything = list(contexts())
    sections = [f"## {ctx.command_path}\n\n```text\n{ctx.get_help()}\n```\n" for ctx in everything]
    intro = "# Command reference\n\nMade from `--help` by `python man/generate.py`.\n"
    pages = {PAGES / f"{page_name(c)}.1": man_page(c, everything) for c in everything}
    return pages | {ROOT / "docs" / "commands.md": "\n".join([intro, *sections])}


if __name__ == "__main__":
    for stale in PAGES.glob("*.1"):
        stale.unlink()
    for path, text in files().items():
        path.write_text(text, "utf-8", newline="\n")
