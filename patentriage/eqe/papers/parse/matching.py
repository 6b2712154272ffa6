"""Pairs a paper with its report by wording. Online exams shuffle, so numbers can differ."""

from dataclasses import replace

import numpy as np
from rapidfuzz.fuzz import ratio

from patentriage.eqe.papers.model import Question
from patentriage.eqe.papers.parse.lines import Unreadable, squeeze
from patentriage.eqe.papers.parse.report import Entry, Report

SAME_QUESTION = 60  # of 100; unrelated sentences reach about 45
IN_PLACE = 0.01  # settles a tie in favour of the printed order


def renumber(questions: list[Question], report: Report) -> list[Question]:
    """The questions and their statements under the numbers that the report gives them."""
    entries = [report.entries[question.number] for question in questions]
    worded = [i for i, four in enumerate(entries) if any(entry.wording for entry in four)]
    if not worded:
        return questions
    pairs = [[_pair(questions[j], entries[i]) for j in range(len(questions))] for i in worded]
    likeness = np.array([[score for score, _ in row] for row in pairs])
    chosen = dict(zip(worded, _assign(likeness, worded), strict=True))
    left_over = iter(sorted(set(range(len(questions))) - set(chosen.values())))

    result = []
    for i, place in enumerate(questions):
        question = questions[chosen[i] if i in chosen else next(left_over)]
        score, order = pairs[worded.index(i)][chosen[i]] if i in chosen else (100, [0, 1, 2, 3])
        if score < SAME_QUESTION:
            raise Unreadable(
                f"question {place.number} of the examiners' report is not in the paper"
            )
        statements = [
            replace(question.statements[k], id=slot.id)
            for k, slot in zip(order, place.statements, strict=True)
        ]
        result.append(replace(question, number=place.number, statements=statements))
    return result


def _pair(question: Question, entries: list[Entry]) -> tuple[float, list[int]]:
    """How alike the two are, and which statement goes with each entry."""
    texts = [squeeze(statement.text) for statement in question.statements]
    likeness = np.array([[ratio(squeeze(e.wording), text) for text in texts] for e in entries])
    order = _assign(likeness, list(range(len(entries))))
    scores = [likeness[row, k] for row, k in enumerate(order) if entries[row].wording]
    return float(np.mean(scores)), order


def _assign(likeness: np.ndarray, printed: list[int]) -> list[int]:
    from scipy.optimize import linear_sum_assignment

    bonus = IN_PLACE * np.eye(likeness.shape[1])[printed]
    return list(map(int, linear_sum_assignment(likeness + bonus, maximize=True)[1]))
