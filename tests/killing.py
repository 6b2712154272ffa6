"""Runs a command in a process of its own, and kills it at a chosen call."""

import itertools
import multiprocessing
import os
import pkgutil
import signal
import sys
from pathlib import Path

from patentriage.cli.main import main

# Imported once, by the process that all the others are forked from.
HEAVY = ["model_export.setup.stages", "model_export.training.finetune", "sentence_transformers"]


def run_until(function, call, *args):
    """`function` is a dotted name. Gives what the command wrote to stderr before it died."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(HEAVY)
    arguments = (function, call, list(map(str, args)), dict(os.environ), Path.cwd())
    process = context.Process(target=_run, args=arguments)
    process.start()
    process.join()
    log = Path("killed.log").read_text()
    assert process.exitcode == -signal.SIGKILL, log
    return log


def _run(function, call, args, environment, folder):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.stderr = Path("killed.log").open("w", buffering=1)  # noqa: SIM115
    parent, _, name = function.rpartition(".")
    owner, calls = pkgutil.resolve_name(parent), itertools.count(1)
    original = getattr(owner, name)

    def fatal(*args, **options):
        if next(calls) == call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*args, **options)

    setattr(owner, name, fatal)
    main(args)
