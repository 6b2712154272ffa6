"""patentriage models"""

from pathlib import Path

import click

from patentriage.evidence.casebook import casebook
from patentriage.evidence.embedder import EMBEDDER
from patentriage.render.console import notice
from patentriage.runtime import built_in
from patentriage.triage.model import starter


@click.group()
def models() -> None:
    """Download the built-in models, or carry them to a machine without access to the hub."""


@models.command()
@click.option("--force", is_flag=True, help="Make them again, to mend damaged files.")
def fetch(force: bool) -> None:
    """Download now what the first screening would."""
    for part in (starter(), EMBEDDER, casebook()):
        part.place(part.make) if force else part.ready()
    notice("Ready. Screening needs no network from now on.")


@models.command()
@click.argument("folder", type=click.Path(path_type=Path))
def pack(folder: Path) -> None:
    """Copy the models into a new folder."""
    built_in.pack([starter(), EMBEDDER], folder)
    notice(f"Packed. On the other machine, run: patentriage models install {folder}")


@models.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def install(folder: Path) -> None:
    """Check a packed folder and copy its models in."""
    built_in.install([starter(), EMBEDDER], folder)
    notice("Installed. Screening needs no network.")
