"""patentriage models"""

from pathlib import Path
from typing import Any

import click

from patentriage import home
from patentriage.cli import options
from patentriage.errors import UserError
from patentriage.evidence.casebook import casebook
from patentriage.evidence.embedder import EMBEDDER
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.escape import plain
from patentriage.runtime import built_in
from patentriage.settings import SETTINGS
from patentriage.triage.model import SHIPPED_STARTER, Manifest, starter


@click.group()
def models() -> None:
    """List models and indexes, and download the built-in ones or carry them offline."""


@models.command("list")
@options.table_or_json
def list_(output_format: str) -> None:
    """Show the models and indexes that can be chosen by name.

    Each is a folder: copy it to hand it to a colleague.

    \b
    patentriage models list
    patentriage config set model NAME
    patentriage screen idea.txt --model NAME --index NAME
    """
    entries = [*_entries("model", "models", starter()), *_entries("index", "indexes", casebook())]
    if output_format == "json":
        print_json(entries)
        return
    rows = [("*" * e["default"], e["kind"], e["name"], e["about"]) for e in entries]
    console().print(table(["", "Kind", "Name", "About"], rows))
    console().print(plain(f"* is the default. The folders are in {home.root()}."), style="dim")


def _entries(kind: str, folder: str, shipped: built_in.BuiltIn) -> list[dict[str, Any]]:
    default = SETTINGS[kind].lookup()[0]
    paths = {shipped.name: shipped.path} | {n: home.root() / folder / n for n in home.names(folder)}
    paths.setdefault(default, Path(default).expanduser())
    return [
        {
            "kind": kind,
            "name": name,
            "default": name == default,
            "path": str(path),
            "about": _about(kind, None if name == shipped.name else path),
        }
        for name, path in paths.items()
    ]


def _about(kind: str, folder: Path | None) -> str:
    """With no folder, the built-in one, which is not fetched just to be listed."""
    from patentriage.evidence.store import IndexManifest

    try:
        if kind == "model":
            model = Manifest.read(folder or SHIPPED_STARTER)
            auroc = model.held_out.get("auroc")
            return f"{model.target}, " + ("untested" if auroc is None else f"AUROC {auroc:.2f}")
        if folder is None:
            return "court and board decisions, public"
        index = IndexManifest.read(folder)
    except (UserError, OSError) as error:
        return f"unusable: {error}"
    return f"{index.records:,} {index.kind}, {'private' if index.private else 'public'}"


@models.command()
@click.option("--force", is_flag=True, help="Make them again, to mend damaged files.")
def fetch(force: bool) -> None:
    """Download now what the first screening would.

    \b
    patentriage models fetch
    """
    for part in (starter(), EMBEDDER, casebook()):
        part.place(part.make) if force else part.ready()
    notice("Ready. Screening needs no network from now on.")


@models.command()
@click.argument("folder", type=click.Path(path_type=Path))
def pack(folder: Path) -> None:
    """Copy the models into a new folder.

    \b
    patentriage models pack offline-models
    """
    built_in.pack([starter(), EMBEDDER], folder)
    notice(f"Packed. On the other machine, run: patentriage models install {folder}")


@models.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def install(folder: Path) -> None:
    """Check a packed folder and copy its models in.

    \b
    patentriage models install offline-models
    """
    built_in.install([starter(), EMBEDDER], folder)
    notice("Installed. Screening needs no network.")
