"""What the raters gave, in the terminal."""

from dataclasses import asdict

from patentriage.eqe.ratings.ledger import CRITERIA
from patentriage.eqe.ratings.summary import Ratings
from patentriage.eqe.scoring.overlap import METRICS
from patentriage.render.console import console, print_json, table
from patentriage.render.eqe.wording import NOTHING, RATED_UNEVENLY, p_value, share
from patentriage.render.escape import plain

MEASURES = {"accuracy": "Accuracy", **METRICS}


def print_ratings(ratings: Ratings, output_format: str = "table") -> None:
    if output_format == "json":
        print_json(asdict(ratings))
        return
    screen, ranked = console(), list(enumerate(ratings.standings, 1))
    screen.print(plain(f"Blind ratings, from 0 to 1 ({', '.join(ratings.raters)})"), style="bold")
    rows = [[n, s.llm, s.answers, share(s.score), share(s.accuracy)] for n, s in ranked]
    screen.print(table(["#", "Model", "Answers", "Score", "Accuracy"], rows))
    if ratings.is_uneven:
        screen.print(RATED_UNEVENLY)

    rows = [[n, *(share(s.criteria.get(key)) for key in CRITERIA)] for n, s in ranked]
    rows.append(["Alpha", *map(share, ratings.agreement.values())])
    screen.print(table(["#", *map(str.title, CRITERIA)], rows))

    rows = [
        [MEASURES[key], *([share(c.rho), p_value(c.p), c.answers] if c else [NOTHING] * 3)]
        for key, c in ratings.correlations.items()
    ]
    screen.print(table(["An answer's score against", "Spearman", "p", "Answers"], rows))
    screen.print(
        f"Alpha: agreement between raters (1 is full, 0 is chance), on the {ratings.rated_twice} "
        "answers that several rated.",
        end="\n\n",
    )
