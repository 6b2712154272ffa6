"""What a language model adds, worked out from the stored answers for one sample."""

import numpy as np

from eval_suite.analysis import fields, methods
from eval_suite.analysis.methods import Figures
from eval_suite.analysis.routing import THRESHOLDS
from eval_suite.cases.selection import Cases
from eval_suite.llm.asking import NO_VERDICT, Answers
from eval_suite.llm.designs import EVIDENCE, TRIAGE
from patentriage.stats import selective
from patentriage.stats.classification import share
from patentriage.stats.ranking import Array
from patentriage.triage.routing import is_adverse


def majority(said: Array) -> Array:
    """As in screening, a label needs more than half of all the runs, failed ones included."""
    wins = [(said == label).mean(axis=1) > 0.5 for label in (0, 1)]
    return np.select(wins, [0, 1], NO_VERDICT)


def routing_strategies(right: Array, llm_right: Array, escalated: Array) -> Figures:
    """Accuracy if the same number of calls went to random rows, or to the best rows possible."""
    n, calls, change = len(right), int(escalated.sum()), llm_right.astype(int) - right
    random = (right.sum() + selective.random_totals(change, calls)) / n
    (changed, sent), draws = selective.resampled(change, escalated)
    over_random = draws @ (changed * sent) / n - (draws @ sent / n) * (draws @ changed / n)
    accuracy = float(right.sum() + change[escalated].sum()) / n
    return {
        "call_rate": calls / n,
        "classifier": share(right),
        "random_mean": float(random.mean()),
        "random_spread": float(random.std()),
        "random_best": float(random.max()),
        "confidence": accuracy,
        "oracle": float(right.sum() + min(calls, (change > 0).sum())) / n,
        "gain_over_random": accuracy - float(right.mean() + calls / n * change.mean()),
        "gain_interval": selective.percentile_interval(over_random),
        "randomisation": selective.against_random(change, escalated),
    }


class Escalations:
    def __init__(self, cases: Cases, answers: Answers) -> None:
        self._cases, self._answers, rows = cases, answers, answers.rows
        self._adverse, self._confident = cases.adverse[rows], cases.confident[rows]
        self._label, self._right = is_adverse(cases.risk[rows]), cases.right[rows]

    def figures(self, risks: dict[str, Array]) -> Figures:
        """`risks` are the local methods', for all test rows."""
        answers = self._answers
        facts = {
            "llm": answers.llm,
            "n": len(answers.rows),
            "n_adverse": int(self._adverse.sum()),
            "incomplete": answers.incomplete,
            "failures": answers.failures,
            "notes": answers.notes,
        }
        if not len(answers.rows):
            return facts
        said = {name: is_adverse(risk[answers.rows]) for name, risk in risks.items()}
        compared = {name: self._of(decisions) for name, decisions in said.items()}
        for name, design in answers.designs.items():
            if name == TRIAGE or not design.variant.routed:
                said[name] = self._decided(name, majority(answers.said[name]))
                compared[name] = self._of(said[name]) | self._over_runs(name)
        verified = self._checked(majority(answers.said[TRIAGE])) == self._adverse
        return facts | {
            "methods": compared,
            "pairs": methods.pairs({name: label == self._adverse for name, label in said.items()}),
            "escalated": self._on_uncertain(verified),
            "ablations": self._ablations(),
            "sweep": self._sweep(verified),
            "routing": routing_strategies(self._right, verified, ~self._confident),
            "fields": self._by_field(said[TRIAGE] == self._adverse),
        }

    def _of(self, said: Array) -> Figures:
        return methods.of_decisions(said, self._adverse, self._confident)

    def _checked(self, said: Array) -> Array:
        """Without a verdict, the classifier's label stays."""
        return np.where(said == NO_VERDICT, self._label, said == 1)

    def _decided(self, name: str, said: Array) -> Array:
        if self._answers.designs[name].variant.routed:
            return np.where(self._confident, self._label, self._checked(said))
        return np.where(said == NO_VERDICT, ~self._adverse, said == 1)  # no verdict is not right

    def _over_runs(self, name: str) -> Figures:
        said = self._answers.said[name]
        runs = [float((self._decided(name, run) == self._adverse).mean()) for run in said.T]
        return {
            "runs": runs,
            "mean": float(np.mean(runs)),
            "spread": float(np.std(runs, ddof=1)) if len(runs) > 1 else None,
            "no_verdict": share(said.ravel() == NO_VERDICT),
        }

    def _on_uncertain(self, right: Array) -> Figures:
        sent = ~self._confident
        before = self._right[sent]
        accuracies = {"before": share(before), "after": share(right[sent])}
        return accuracies | methods.duel(right[sent], before)

    def _ablations(self) -> list[Figures]:
        """The first run of each, so that no design has the help of a vote."""
        rows = []
        for name, design in self._answers.designs.items():
            if design.variant.routed:
                said = self._answers.said[name][:, 0]
                rows.append(
                    {
                        "name": name,
                        "evidence": EVIDENCE.get(design.evidence, "None"),
                        "variant": str(design.variant),
                        "overall": self._of(self._decided(name, said)),
                        "no_verdict": share(said == NO_VERDICT),
                        **self._on_uncertain(self._checked(said) == self._adverse),
                    }
                )
        return methods.adjusted(rows)

    def _sweep(self, verified: Array) -> list[Figures]:
        confidence, costs = self._cases.confidence[self._answers.rows], self._answers.costs
        # Last comes no threshold at all, under which every row is sent.
        routes = {threshold: confidence < threshold for threshold in THRESHOLDS}
        return [
            {
                "threshold": threshold,
                "accuracy": share(np.where(sent, verified, self._right)),
                "calls": int(sent.sum()),
                "call_rate": share(sent),
                "cost_per_1000": None
                if np.isnan(costs).any()
                else 1000 * float(costs @ sent) / len(sent),
            }
            for threshold, sent in [*routes.items(), (None, confidence > 0)]
        ]

    def _by_field(self, right: Array) -> list[Figures]:
        groups = fields.groups(fields.fields_of(self._cases)[1][self._answers.rows])
        return methods.adjusted(
            [
                {
                    "name": name,
                    "before": share(self._right[among]),
                    "after": share(right[among]),
                    **methods.duel(right[among], self._right[among]),
                }
                for name, among in groups.items()
            ]
        )
