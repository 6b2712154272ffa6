"""patentriage config"""

import click

from patentriage import home, settings
from patentriage.cli import options
from patentriage.render.console import console, notice, print_json, table
from patentriage.render.escape import plain
from patentriage.settings import SETTINGS, one_of

setting_name = click.argument("name", type=one_of(*SETTINGS), metavar="NAME")


@click.group(invoke_without_command=True)
@options.table_or_json
@click.pass_context
def config(context: click.Context, output_format: str) -> None:
    """Show each setting, and where its value comes from.

    A flag wins over a PATENTRIAGE_NAME variable, which wins over the settings file.

    \b
    patentriage config set evidence none
    """
    if context.invoked_subcommand:
        return
    found = {name: setting.lookup() for name, setting in SETTINGS.items()}
    if output_format == "json":
        values = {
            name: {"value": value, "source": source} for name, (value, source) in found.items()
        }
        print_json({"path": str(settings.path()), "settings": values})
        return
    rows = [(name, *found[name], setting.help) for name, setting in SETTINGS.items()]
    console().print(table(["Setting", "Value", "From", "Meaning"], rows))
    print(plain(f"\nFile: {settings.path()}"))


@config.command()
@setting_name
def get(name: str) -> None:
    """Print the value that applies.

    \b
    patentriage config get model
    """
    value, _ = SETTINGS[name].lookup()
    print("" if value is None else plain(str(value)))


@config.command("set")
@setting_name
@click.argument("value")
def set_(name: str, value: str) -> None:
    """Store a value in the settings file.

    \b
    patentriage config set max_cost 5
    """
    setting = SETTINGS[name]
    checked = setting.check(value, "config set")
    if name in ("model", "index") and checked != setting.default:
        # A relative folder would name something else from another directory.
        kind = {"model": "models", "index": "indexes"}[name]
        folder = home.locate(kind, checked, setting.default)
        checked = checked if folder.parent == home.root() / kind else str(folder.resolve())
    settings.store(name, checked)
    if setting.lookup()[1] == setting.variable:
        notice(f"Stored, but {setting.variable} is set and wins over the file.")


@config.command()
@setting_name
def unset(name: str) -> None:
    """Go back to the default.

    \b
    patentriage config unset index
    """
    settings.store(name, None)
