"""Settings: a flag wins over a PATENTRIAGE_* variable, the TOML file and the default."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from patentriage import home, storage
from patentriage.errors import UserError
from patentriage.intake.decoding import decode

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Setting:
    name: str
    type: "click.ParamType[Any]"
    default: Any
    help: str

    @property
    def variable(self) -> str:
        return f"PATENTRIAGE_{self.name.upper()}"

    def lookup(self) -> tuple[Any, str]:
        """The value that applies when no flag is given, and where it comes from."""
        if value := os.environ.get(self.variable):
            return self.check(value, self.variable), self.variable
        if (value := stored().get(self.name)) is not None:
            return self.check(value, str(path())), "file"
        return self.default, "default"

    def check(self, value: object, source: str) -> Any:
        try:
            return self.type.convert(str(value), None, None)
        except click.BadParameter as error:
            raise UserError(f"{source}: {self.name}: {error.message}") from error


class Between(click.FloatRange):
    """A range that refuses "nan", which passes every comparison that click makes."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if number != number:
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def one_of(*names: str) -> "click.Choice[str]":
    return click.Choice(names, case_sensitive=False)


SETTINGS = {
    setting.name: setting
    for setting in [
        Setting("model", click.STRING, "starter", "Classifier: a name or a folder."),
        Setting("index", click.STRING, "casebook", "Index of similar records: a name or a folder."),
        Setting(
            "evidence",
            one_of("natural", "balanced", "none"),
            "natural",
            "The nearest records, half from each outcome, or no reference in any output.",
        ),
        Setting(
            "search",
            one_of("hybrid", "dense"),
            "hybrid",
            "Find records by meaning and keywords together, or by meaning alone.",
        ),
        Setting(
            "k", click.IntRange(1, 1000), None, "Records to show for an idea: 3, or 6 if balanced."
        ),
        Setting(
            "threshold",
            Between(0.5, 1),
            None,
            "Confidence from which an idea is routed as confident, in place of the model's own.",
        ),
        Setting("device", one_of("auto", "cpu", "cuda"), "auto", "Where the local models run."),
        Setting(
            "hupd_url",
            click.STRING,
            "https://huggingface.co/datasets/HUPD/hupd/resolve/main",
            "Where HUPD's files are, or a mirror.",
        ),
        Setting("uspto_url", click.STRING, "https://api.uspto.gov", "The Open Data Portal's API."),
        Setting("llm", click.STRING, "anthropic/claude-opus-5-5", "Language model."),
        Setting("base_url", click.STRING, None, "Its server, if not the provider's own."),
        Setting("max_cost", Between(0), None, "Most that one run may spend, in US$."),
        Setting("concurrency", click.IntRange(1, 256), None, "Calls at once: 20, fewer if local."),
        Setting("timeout", Between(0.1, 86400), 600, "Longest wait for a reply, in seconds."),
        Setting("retries", click.IntRange(0, 20), 4, "Further tries if a server is busy or down."),
    ]
}


def path() -> Path:
    return home.root() / "config.toml"


def stored() -> dict[str, Any]:
    if not path().exists():
        return {}
    try:
        values = tomllib.loads(decode(path().read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path()} is not valid TOML: {error}") from error
    storage.check_version(path(), values.pop("format_version", FORMAT_VERSION), FORMAT_VERSION)
    # A misspelt "evidence = none" must not pass unnoticed: seeing a reference cannot be undone.
    if unknown := values.keys() - SETTINGS.keys():
        raise UserError(f"{path()} has unknown settings: {', '.join(sorted(unknown))}.")
    return values


def store(name: str, value: object | None) -> None:
    """Set or, with None, remove a value, keeping the user's comments."""
    import tomlkit
    from filelock import FileLock

    with FileLock(home.folder() / "config.lock"):
        stored()  # refuses a file that this release would misread
        document = tomlkit.parse(decode(path().read_bytes()) if path().exists() else "")
        document["format_version"] = FORMAT_VERSION
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
        storage.write_text(path(), document.as_string())
