"""The part of `screen` that decides which references are searched, charted and listed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from patentriage.cli import options
from patentriage.errors import UserError
from patentriage.intake.inputs import Inputs
from patentriage.render.formats import FOR_PEOPLE
from patentriage.render.output import open_output

if TYPE_CHECKING:
    from patentriage.triage.result import Basis, Result


@dataclass(frozen=True)
class Referencing:
    index: str
    against: tuple[str, ...]
    evidence: str
    k: int | None
    search: str
    chart: bool
    claim: int | None
    ids: Path | None

    @cached_property
    def _references(self) -> Inputs:
        return Inputs(self.against)

    def check_files(self, ideas: Inputs, output: Path | None) -> None:
        for path in filter(None, (output, self.ids)):
            if ideas.includes(path) or self._references.includes(path):
                raise UserError(f"{path} is also an input. Write the results to another file.")
        if output and self.ids and output.resolve() == self.ids.resolve():
            raise UserError("-o and --ids name the same file.")

    def prepare(self, ideas: Inputs, device: str) -> tuple[dict[str, Any], int]:
        """The pipeline's choices, and how many references could not be read."""
        choices = {name: getattr(self, name) for name in ("index", "evidence", "k", "search")}
        choices |= {"chart": self.chart or bool(self.claim), "claim": self.claim}
        if not self.against:
            return choices, 0
        from patentriage.evidence.against import index_of

        # A disclosure often lies in the same folder as the art, and must not be found in it.
        references = index_of(self._references.without(ideas), device)
        name = ", ".join(Path(path).resolve().name for path in self.against)
        return choices | {"index": str(references.folder), "index_name": name}, references.unread

    @contextmanager
    def listed(
        self, results: Iterator["Result"], basis: "Basis", output_format: str
    ) -> Iterator[Iterator["Result"]]:
        """Passes the results on, and then writes the references among them to --ids."""
        if not self.ids:
            yield results
            return
        from patentriage.render.disclosure import DisclosureList

        if basis.index_kind == "precedents":
            raise UserError("The casebook holds no prior art for --ids. Give --against or --index.")
        references = DisclosureList(weak_shown=output_format not in FOR_PEOPLE)
        kind = self.ids.suffix.lower().lstrip(".")
        with open_output(self.ids, kind) as out:
            yield references.collect(results)
            references.write(out, kind)


def _check(chosen: dict[str, Any]) -> None:
    asked = [f"--{name}" for name in ("against", "chart", "claim", "ids") if chosen[name]]
    if asked and chosen["evidence"] == "none":
        raise click.UsageError(f"{asked[0]} shows references, but evidence is set to none.")
    source = click.get_current_context().get_parameter_source("index")
    if chosen["against"] and source is ParameterSource.COMMANDLINE:
        raise click.UsageError("Give --against or --index, not both.")
    if chosen["ids"] and chosen["ids"].suffix.lower() not in (".csv", ".xlsx"):
        raise click.UsageError("--ids writes a .csv or .xlsx file.")


def reference_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives the command one argument, `referencing: Referencing`."""

    @options.setting("index", "NAME|DIR")
    @click.option(
        "--against",
        multiple=True,
        metavar="FILE|DIR",
        type=click.Path(exists=True),
        help="Search these references, such as a search export or a folder of PDFs, in place of "
        "an index. Repeatable.",
    )
    @options.setting("evidence")
    @options.setting("k", "N")
    @options.setting("search")
    @click.option(
        "--chart",
        is_flag=True,
        help="Map each feature of claim 1, or else of the abstract, to the references' passages.",
    )
    @click.option("--claim", type=click.IntRange(1), metavar="N", help="Chart this claim.")
    @click.option(
        "--ids",
        type=click.Path(dir_okay=False, path_type=Path),
        help="List the references shown, for an information disclosure statement (.csv or .xlsx).",
    )
    @wraps(command)
    def gathered(*args: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in Referencing.__dataclass_fields__}
        _check(chosen)
        return command(*args, referencing=Referencing(**chosen), **given)

    return gathered
