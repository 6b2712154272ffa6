"""The options of every command that calls a language model."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import click

from patentriage.cli.options import setting
from patentriage.settings import SETTINGS, Between

if TYPE_CHECKING:
    from patentriage.llm import Client, Endpoint, Limits


@dataclass(frozen=True)
class LlmOptions:
    names: tuple[str, ...]  # each --llm as it was typed, or the default
    base_url: str | None
    max_cost: float | None
    dry_run: bool
    concurrency: int | None
    timeout: float
    retries: int
    retry_failed: bool
    temperature: float | None  # this and max_tokens are for the command to put in its requests
    max_tokens: int | None

    @property
    def named(self) -> bool:
        """Whether --llm was typed."""
        source = click.get_current_context().get_parameter_source("names")
        return source is click.core.ParameterSource.COMMANDLINE

    @cached_property
    def limits(self) -> "Limits":
        from patentriage.llm import Limits

        return Limits(
            self.max_cost, self.concurrency, self.timeout, self.retries, self.retry_failed
        )

    def endpoint(self, name: str | None = None) -> "Endpoint":
        from patentriage.llm import resolve

        return resolve(name or self.names[0], self.base_url)

    def client(self, name: str | None = None, *, consent: str, confidential: bool) -> "Client":
        """All clients share --max-cost. A missing key is an error now, except in a dry run."""
        from patentriage.llm import Client

        client = Client(
            self.endpoint(name), self.limits, consent=consent, confidential=confidential
        )
        if not self.dry_run:
            client.connect()
        return client


def llm_options(many: bool = False) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Gives the command one argument, `llm: LlmOptions`. With `many`, --llm can be repeated."""
    entry = SETTINGS["llm"]

    def names(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> Any:
        if len(given) > 1 and not many:
            raise click.BadParameter("this command uses one model.")
        return given or (entry.lookup()[0],)

    options = [
        click.option(
            "--llm",
            "names",
            metavar="PROVIDER/MODEL",
            multiple=True,
            callback=names,
            help=f"{entry.help}{' Repeat it for several.' * many}  [default: {entry.default}]",
        ),
        setting("base_url", "URL"),
        setting("max_cost", "USD"),
        click.option(
            "--dry-run", is_flag=True, help="Show the payload, destination and cost; send nothing."
        ),
        click.option(
            "--temperature", type=Between(0, 2), metavar="T", help="Left to the model if not given."
        ),
        click.option(
            "--max-tokens",
            type=click.IntRange(1, 1_000_000),
            metavar="N",
            help="Longest reply, with the model's thinking.",
        ),
        setting("concurrency", "N"),
        setting("timeout", "SECONDS"),
        setting("retries", "N"),
        click.option(
            "--retry-failed",
            is_flag=True,
            help="Pay again for replies that were refused, cut off or unreadable.",
        ),
    ]

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(command)
        def gathered(*args: Any, **given: Any) -> Any:
            llm = LlmOptions(**{field.name: given.pop(field.name) for field in fields(LlmOptions)})
            return command(*args, llm=llm, **given)

        for option in reversed(options):
            gathered = option(gathered)
        return gathered

    return decorate
