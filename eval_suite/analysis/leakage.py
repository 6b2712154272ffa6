"""Ways in which a test can give a model credit that it has not earned."""

from collections.abc import Iterator

import pandas as pd

from eval_suite.analysis.baselines import Lessons, one_hot
from eval_suite.analysis.methods import Figures
from eval_suite.cases.selection import OVERLAPS, Cases, says_what_it_saw
from model_export.corpus.seen import seen_by
from patentriage.stats.classification import auroc, auroc_interval
from patentriage.stats.ranking import auroc_within

TELLING_AUROC = 0.6
MANY_REPEATS = 0.1


def check(cases: Cases) -> Figures:
    test, rows = cases.test, cases.corpus.rows
    figures: Figures = {
        "training": {kind: int((cases.candidates["overlap"] == kind).sum()) for kind in OVERLAPS},
        "training_rows_tested": int((test["overlap"] != "").sum()),
        "training_rows_known": says_what_it_saw(cases.folder),
        "splits": _overlap(cases.candidates, rows[~rows["split"].isin(["", "test"])]),
        "index": _overlap(test, cases.index.records) if cases.index else None,
        "repeats": int(test["kin"].duplicated().sum()),
        "threshold_rows": _threshold_rows(cases),
        "confounds": _confounds(cases),
    }
    figures["auroc_within_confounds"] = _auroc_within(cases, figures["confounds"])
    findings = list(_findings(figures, len(test)))
    return {"leaky": bool(findings), "findings": findings, **figures}


def _overlap(test: pd.DataFrame, others: pd.DataFrame) -> dict[str, int]:
    """Test rows with a relative among the others, each counted under its closest tie."""
    text, family, kin = (test[key].isin(others[key]) for key in ("text", "family", "kin"))
    kinds = text, family & ~text, kin & ~family & ~text
    return {kind: int(rows.sum()) for kind, rows in zip(OVERLAPS, kinds, strict=True)}


def _threshold_rows(cases: Cases) -> int:
    tuning = cases.model.tuned
    used = seen_by(cases.folder / tuning.folder, cases.test) if tuning else None
    return 0 if used is None else int(used["text"].sum())


def _circumstances(rows: pd.DataFrame) -> pd.DataFrame:
    """Facts about a record that say nothing about the invention. A blank counts as a value."""
    return pd.DataFrame(
        {
            "source": rows["source"],
            "filing year": rows["filing_date"].str[:4],
            "kind of text": rows["text_kind"],
        }
    )


def _confounds(cases: Cases) -> list[Figures]:
    found, whole = [], cases.corpus.rows
    tested, everywhere = _circumstances(cases.test), _circumstances(whole)
    for name in tested.columns[tested.nunique() > 1]:
        risks = Lessons.cross_validated(cases.test).risks(one_hot(tested[[name]]))
        all_risks = Lessons.cross_validated(whole).risks(one_hot(everywhere[[name]]))
        value, interval = auroc(cases.adverse, risks) or 0, auroc_interval(cases.adverse, risks)
        found.append(
            {
                "name": name,
                "auroc": value,
                "auroc_interval": interval,
                "auroc_whole_corpus": auroc(whole["adverse"].to_numpy(bool), all_risks),
                "telling": value >= TELLING_AUROC and interval[0] > 0.5,
            }
        )
    return found


def _auroc_within(cases: Cases, confounds: list[Figures]) -> Figures | None:
    """The model's AUROC over pairs of rows that agree in every telling confound."""
    if not (names := [confound["name"] for confound in confounds if confound["telling"]]):
        return None
    strata = _circumstances(cases.test).groupby(names).ngroup()
    mixed = (cases.test["adverse"].groupby(strata).transform("nunique") == 2).to_numpy()
    value = auroc_within(cases.adverse, cases.risk, strata.to_numpy()) if mixed.any() else None
    return {"same": names, "n": int(mixed.sum()), "auroc": value}


def _findings(figures: Figures, n: int) -> Iterator[str]:
    if seen := figures["training_rows_tested"]:
        yield f"The model was trained on {seen:,} of the {n:,} test rows, or on their relatives."
    for confound in figures["confounds"]:
        if confound["telling"]:
            yield (
                f"A row's {confound['name']} alone predicts its outcome (AUROC "
                f"{confound['auroc']:.2f}; 0.50 is chance), so a model can look good by "
                "recognising that."
            )
    if (repeats := figures["repeats"]) > MANY_REPEATS * n:
        yield (
            f"{repeats:,} of the {n:,} test rows are relatives of other test rows, so the "
            "intervals are too narrow."
        )
