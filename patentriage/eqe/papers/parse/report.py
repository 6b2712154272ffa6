"""The official answers and the examiners' reasoning."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from patentriage.eqe.papers.model import STATEMENTS_A_QUESTION
from patentriage.eqe.papers.parse import layout, verdicts
from patentriage.eqe.papers.parse.concessions import Concessions
from patentriage.eqe.papers.parse.lines import (
    END,
    PART,
    STATEMENT_ID,
    STRUCK,
    Line,
    heading_number,
    plain,
    prose,
    split_questions,
    squeeze,
    statement_id,
)
from patentriage.eqe.papers.parse.pdf import Page


@dataclass
class Entry:
    """What the report says of one statement."""

    wording: str = ""  # the statement, where the report repeats it
    answers: list[bool | None] = field(default_factory=list)
    reasoning: str = ""
    withdrawn: bool = False  # the answer was struck out after an appeal, and none took its place

    @property
    def answer(self) -> bool | None:
        return self.answers[0] if len(set(self.answers)) == 1 else None


@dataclass
class Report:
    entries: dict[int, list[Entry]] = field(default_factory=dict)  # by question
    concessions: Concessions = field(default_factory=Concessions)


def read(pages: list[Page]) -> Report:
    lines = layout.body([page for page in pages if not _is_answer_sheet(page)])
    front, sections = split_questions([piece for line in lines for piece in _pieces(line)])
    report = Report()
    report.concessions.read(plain(front))
    for number, section in enumerate(sections, 1):
        # What follows the heading of the next part is a remark on that part.
        end = next((i for i, line in enumerate(section) if PART.match(line.text)), len(section))
        report.concessions.read(plain(section[end:]))
        own = section[heading_number(section[0]) == number : end]
        report.entries[number] = _question(number, own, report.concessions)
    return report


def _is_answer_sheet(page: Page) -> bool:
    return "antwortblatt" in squeeze(plain(page.lines))


def _pieces(line: Line) -> list[Line]:
    """Underlining is mere emphasis here. An answer that is struck out yields to its successor."""
    live = re.sub(f"{STRUCK}.*?{END}", "", line.marked)
    if live != line.marked and not verdicts.gives_verdict(Line(live)):
        return [line]
    texts = verdicts.break_before_verdicts(" ".join(Line(live).text.split()))
    return [replace(line, marked=text) for text in texts if text]


def _question(number: int, lines: list[Line], concessions: Concessions) -> list[Entry]:
    starts = _answer_lines(number, lines)
    repeats_statements = not starts
    starts = starts or _statement_lines(number, lines)
    opening = lines[: starts[0]] if starts else lines
    concessions.read(plain(opening), number)
    if not starts:
        return [Entry(reasoning=prose(opening)) for _ in range(STATEMENTS_A_QUESTION)]

    entries = [_entry(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    for k, entry in enumerate(entries, 1):
        last = k == STATEMENTS_A_QUESTION  # a closing remark can be about any of the four
        names_others = last and any(f"{number}.{j}" in entry.reasoning for j in range(1, k))
        concessions.read(
            entry.reasoning.replace("\n", " "), number, None if names_others else f"{number}.{k}"
        )
        if not repeats_statements:  # else the opening only repeats the question's facts
            entry.reasoning = f"{prose(opening)}\n{entry.reasoning}".strip()
    return entries


def _answer_lines(number: int, lines: list[Line]) -> list[int]:
    """Where "7.1 - True" and its three fellows stand; empty if answers are not given that way."""
    found = [i for i, line in enumerate(lines) if verdicts.after_id(line)]
    if len(found) == STATEMENTS_A_QUESTION:  # in order, even if one is misnumbered
        return found
    by_id = {statement_id(lines[i]): i for i in found}
    wanted = [(number, k) for k in range(1, STATEMENTS_A_QUESTION + 1)]
    return sorted(by_id[key] for key in wanted) if by_id.keys() >= set(wanted) else []


def _statement_lines(number: int, lines: list[Line]) -> list[int]:
    """Where each repeated statement starts: at the last line with its number before its answer."""
    starts: list[int] = []
    start = None
    for i, line in enumerate(lines):
        label = statement_id(line)
        if label and label[1] == len(starts) + 1 and (label[0] == number or start is None):
            start = i
        if start is not None and (verdicts.alone(line) or verdicts.after_id(line)):
            starts.append(start)
            start = None
    if len(starts) == STATEMENTS_A_QUESTION:
        return starts
    # A statement that was neutralised may have no answer, and some may have lost their numbers.
    numbered = {statement_id(line): i for i, line in reversed(list(enumerate(lines)))}
    starts = [numbered.get((number, k), -1) for k in range(1, STATEMENTS_A_QUESTION + 1)]
    if min(starts) < 0 or starts != sorted(starts):
        starts = [i for i, line in enumerate(lines) if verdicts.alone(line)]
    return starts if len(starts) == STATEMENTS_A_QUESTION else []


def _entry(lines: list[Line]) -> Entry:
    wording: list[Line] = []
    reasoning: list[Line] = []
    answers: list[bool | None] = []
    english = True
    for line in lines:
        verdict = verdicts.after_id(line) if line is lines[0] else None
        if verdict := verdict or verdicts.alone(line):
            answers.append(verdict.answer)
            english = True
            # A second verdict keeps its word, or its reason would read as the first one's.
            reasoning.append(replace(line, marked=verdict.rest) if len(answers) == 1 else line)
        elif verdicts.is_translation(line):
            english = False
        elif english:
            (reasoning if answers else wording).append(line)
    statement = STATEMENT_ID.sub("", plain(wording), count=1).strip()
    withdrawn = STRUCK in lines[0].marked and verdicts.gives_verdict(lines[0])
    return Entry(statement, answers, prose(reasoning) if answers else statement, withdrawn)
