"""Sorts statements by what they test, from their wording alone."""

import re

from patentriage.eqe.law.query import DATE
from patentriage.eqe.papers.model import Question, Statement

DEADLINES, PATENTABILITY, OTHER = KINDS = ("deadlines", "novelty and inventive step", "other")

_ACT = r"\b(?:files?|filed|pays?|paid|requests?|enters?|submits?)\b"
_TIME_LIMIT = re.compile(
    r"time.limit|deadline|\bperiod\b|expir|\blast day|at the latest|in (?:due|good) time|too late"
    r"|\bdue (?:on|date|in)|(?:f[ae]ll|falls|is|was|be|are) due|deemed.{0,20}(?:notified|delivered)"
    r"|within .{0,20}(?:day|week|month|year)|months from"
    rf"|(?:\bby|until|before|later than) (?:the end of )?(?:{DATE})"
    rf"|{_ACT}.*(?:{DATE})|(?:{DATE}).*{_ACT}|\b(?:still|validly) {_ACT}.*\btoday",
    re.I,
)
_NOVELTY = re.compile(
    r"\bnovel|\bis (?:not )?new\b|inventive|obvious|anticipat|prior art|state of the art"
    r"|technical (?:problem|effect)|problem.(?:and.)?solution|distinguish|skilled person.*combin"
    r"|Art(?:icle|\.)? ?5[46]\b|(?-i:\bD\d)",
    re.I,
)


def kind_of(question: Question, statement: Statement) -> str:
    """A statement may complete the last sentence of its question, which then counts too."""
    lead_in = question.preamble.rstrip()
    completes = lead_in.endswith(("...", "…")) or statement.text.startswith(("...", "…"))
    last_sentence = re.split(r"(?<=[a-z]\.) |\n", lead_in)[-1]
    text = f"{last_sentence} {statement.text}" if completes else statement.text
    if _NOVELTY.search(text):
        return PATENTABILITY
    return DEADLINES if question.part != "claims" and _TIME_LIMIT.search(text) else OTHER
