"""Turns a question into what is searched for."""

import re
from dataclasses import dataclass

from patentriage.eqe.papers.model import Question, Statement

_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"
DATE = rf"(?:\d\d? )?(?:{_MONTH}) \d{{4}}|\d\d? (?:{_MONTH})|\d\d?\.\d\d?\.\d{{4}}"
_INSTRUCTION = re.compile(r"For each of (?:the )?statements.{0,120}?true or false\W*", re.S)
# The particulars of a case match nothing in the law but the Guidelines' worked examples.
_PARTICULARS = re.compile(
    rf"{DATE}|\b[Tt]oday\b"
    r"|\b(?!PCT|WO)[A-Z]{2}(?:-\w{1,3}|\d\d?)\b|(?<=PCT)-\w{1,3}\b"  # EP-A, US1
)
_PCT = re.compile(r"pct|international|receiving office|national phase|\b(?:ipea|isa|wipo)\b", re.I)


@dataclass(frozen=True)
class Query:
    point: str  # what is asked: the last sentence
    whole: str

    @property
    def about_pct(self) -> bool:
        return bool(_PCT.search(self.whole))

    @classmethod
    def read(cls, text: str) -> "Query":
        text = _PARTICULARS.sub("", _INSTRUCTION.sub("", text)).strip()
        *_, point = re.split(r"(?<!Art\.)(?<!\b\w\.)(?<=[.?:])\s+(?=[A-Z])", text)
        return cls(" ".join(point.split()), " ".join(text.split()))


def of_statement(question: Question, statement: Statement) -> str:
    return f"{question.preamble}\n{statement.text}"
