"""Candidates that know nothing, and need no key."""

import random

from patentriage.eqe.papers.model import Statement
from patentriage.eqe.runs.prompts import Prompt
from patentriage.llm import Outcome, Reply


def reply(baseline: str, paper: str, prompt: Prompt, sample: int) -> Reply:
    lines = [
        f"{statement.id} {_pick(baseline, statement, f'{paper} {statement.id} {sample}')}"
        for question in prompt.questions
        for statement in question.statements
    ]
    return Reply(Outcome.ANSWERED, "\n".join(lines), cost=0)


def _pick(baseline: str, statement: Statement, seed: str) -> str:
    """Among lettered choices, always-true takes the first and always-false the last."""
    options = list(statement.choices) or ["TRUE", "FALSE"]
    if baseline == "random":
        return random.Random(seed).choice(options)
    return options[0 if baseline == "always-true" else -1]
