"""The entry point: the table of commands, and how a failure ends."""

import io
import os
import sys
from typing import Any

import click

from patentriage import __version__
from patentriage.cli.lazy import LazyGroup
from patentriage.errors import Exit, UserError
from patentriage.render.console import notice

COMMANDS = {
    "screen": ("patentriage.cli.screen:screen", "Score ideas and show similar cases."),
    "index": ("patentriage.cli.index:index", "Build and search indexes of your own records."),
    "setup": ("model_export.cli.setup:setup", "Build a §103 model and index from public data."),
    "corpus": ("model_export.cli.corpus:corpus", "Make and describe tables to train on."),
    "train": ("model_export.cli.train:train", "Train a model on a table of outcomes."),
    "export": ("model_export.cli.export:export", "Turn a checkpoint into a model folder."),
    "evaluate": ("eval_suite.cli.evaluate:evaluate", "Test a model on applications with outcomes."),
    "thresholds": ("eval_suite.cli.thresholds:thresholds", "Fit thresholds to a need of yours."),
    "eqe": ("patentriage.cli.eqe:eqe", "Benchmark language models on the EQE."),
    "models": ("patentriage.cli.models:models", "List models and indexes, or carry them offline."),
    "auth": ("patentriage.cli.auth:auth", "Store a key, and give or withdraw consent."),
    "audit": ("patentriage.cli.audit:audit", "Show what left this machine."),
    "config": ("patentriage.cli.config:config", "Show or change settings."),
    "doctor": ("patentriage.cli.doctor:doctor", "Check the installation."),
}


class Main(LazyGroup):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # a legacy console lacks most of Unicode
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
            ctx.exit(Exit.CLOSED_PIPE)
        except KeyboardInterrupt:
            notice("Interrupted.")
            ctx.exit(Exit.INTERRUPTED)
        except (UserError, OSError) as error:
            notice(f"Error: {describe(error)}")
            ctx.exit(Exit.UNUSABLE)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


@click.group(cls=Main, table=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="patentriage")
def main() -> None:
    """Screen unfiled ideas for obviousness risk, and benchmark language models on the EQE.

    An idea leaves this machine only with your consent.
    """
