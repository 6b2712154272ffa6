"""Whether a model says the same when it is asked again. That is not its being right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from patentriage.eqe.scoring.measures import by_paper
from patentriage.eqe.scoring.sitting import Sitting


@dataclass(frozen=True)
class Reliability:
    agreement: float  # the share of repeats that give a statement's commonest verdict
    interval: tuple[float, float]  # by bootstrap, in which a question's four verdicts go together
    statements: int


def reliability(sittings: Sequence[Sitting]) -> Reliability | None:
    """None without repeats. A blank never agrees, and a statement of blanks alone is left out."""
    agrees, replies, statements = [], [], 0
    for name, repeats in by_paper(sittings).items():
        for question in repeats[0].questions if len(repeats) > 1 else []:
            for statement in question.statements:
                answers = [sitting.to(statement).answer for sitting in repeats]
                for mode, _ in Counter(a for a in answers if a is not None).most_common(1):
                    statements += 1
                    agrees += [answer == mode for answer in answers]
                    replies += [f"{name} {question.number} {n}" for n in range(len(repeats))]
    if not statements:
        return None

    import numpy as np

    from patentriage.stats.ranking import interval_by_group

    hits = np.array(agrees)
    interval = interval_by_group(lambda rows: hits[rows].mean(), np.array(replies))
    return Reliability(float(hits.mean()), interval, statements)
