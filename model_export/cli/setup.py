"""patentriage setup"""

import sys
from dataclasses import asdict, fields
from typing import Any

import click

from model_export.cli import options
from model_export.cli.summary import model_rows
from model_export.corpus.rules import Order
from model_export.setup.plan import GB, Machine, Plan
from patentriage import home
from patentriage.cli.options import table_or_json
from patentriage.errors import UserError, needs_extra
from patentriage.render.console import console, notice, print_json, table


@click.command()
@options.order
@click.option(
    "--head-only/--fine-tune",
    default=None,
    help="Leave the encoder frozen, or train it too.  [default: frozen, unless there is a GPU]",
)
@options.recipe
@click.option("--name", help="For the model and the index.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and stop.")
@click.option("-y", "--yes", is_flag=True, help="Go ahead without asking.")
@table_or_json
def setup(name: str | None, dry_run: bool, yes: bool, output_format: str, **choices: Any) -> None:
    """Build a §103 model and an index from public data, and make them the defaults.

    It shows a plan for this machine, and asks once. Run the same command again to resume.

    \b
    patentriage setup --oard office_actions.csv.zip
    """
    order = Order(**{field.name: choices.pop(field.name) for field in fields(Order)})
    with needs_extra("train"):
        plan = Plan.fitted(Machine.this_one(home.root()), order, **choices)
        if dry_run and output_format == "json":
            return print_json(plan.to_json())
        console(None if dry_run else sys.stderr).print(table(["", ""], plan.describe()), "")
        if dry_run:
            return _say_what_is_missing(order)

        from model_export.setup.stages import Run

        run = Run(plan, name or f"hupd-{order.labels}-{plan.identity}")
        run.require_access()
        if not run.started:
            _agree(plan, yes)
        manifest = run.carry_out()

    if output_format == "json":
        paths = {part: str(getattr(run, part)) for part in ("model", "index", "corpus", "report")}
        return print_json({**paths, **asdict(manifest)})
    rows = [*model_rows(manifest, run.model), ("Index", run.index), ("Report", run.report)]
    console().print(table(["", ""], rows))
    return notice(f"`screen` now uses {run.name}. `patentriage models list` shows the others.")


def _say_what_is_missing(order: Order) -> None:
    from model_export.corpus.build import require_access

    try:
        require_access(order)
    except UserError as missing:
        notice(str(missing))


def _agree(plan: Plan, yes: bool) -> None:
    if plan.disk > plan.machine.free_disk:
        raise UserError(
            f"This needs about {plan.disk / GB:.0f} GB in {home.root()}. Free some space, give a "
            "smaller --size, or set PATENTRIAGE_HOME to a folder on a larger disk."
        )
    if not yes and not sys.stdin.isatty():
        raise UserError("Nothing was downloaded. To go ahead without a terminal, add --yes.")
    if not yes and not click.confirm("Go ahead?", err=True):
        raise UserError("Nothing was downloaded.")
