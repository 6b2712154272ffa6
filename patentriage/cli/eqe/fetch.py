import click

from patentriage.cli.eqe.import_ import announce
from patentriage.cli.options import table_or_json
from patentriage.eqe.papers import facts, fetching, library
from patentriage.eqe.papers.importing import Outcome, Status
from patentriage.errors import UserError


@click.command()
@click.option(
    "--year",
    "wishes",
    metavar="Y",
    multiple=True,
    help="Such as 2015 or 2012-2016.  [default: all]",
)
@table_or_json
def fetch(wishes: tuple[str, ...], output_format: str) -> None:
    """Download the papers that are not imported yet, with their reports, from the EPO.

    They are the EPO's copyright, and are kept for your own use.

    \b
    patentriage eqe fetch --year 2012-2016
    """
    names = list(map(str, facts.by_year())) if wishes in ((), ("all",)) else library.expand(wishes)
    for name in names:
        if not library.is_year(name):
            raise UserError(f"{name} is not a year. Only the EPO's papers can be downloaded.")
        library.check_year(int(name))
    outcomes = (
        Outcome(name, Status.UNCHANGED, "imported before")
        if name in library.names()
        else fetching.fetch(int(name))
        for name in names
    )
    announce(outcomes, output_format)
