"""The TriageRAG study's figures for its Dataset B, as published. None was measured here."""

from typing import Any

TITLE = "TriageRAG: Confidence-Based Triage for Idea-Stage §103-Propensity Screening"
ABOUT = (
    "Its Dataset B holds US applications filed in 2014-15, half granted with no §103 rejection and "
    "half abandoned after one, scored by a fine-tuned ModernBERT-large with a threshold of 0.60."
)

_COLUMNS = ("auroc", "accuracy_at_5_percent", "confident", "uncertain", "accuracy")
_CURVES = ("selective_auroc", "aurc")


def _methods(rows: dict[str, tuple[float, ...]]) -> dict[str, dict[str, float]]:
    return {name: dict(zip(_COLUMNS + _CURVES, row, strict=False)) for name, row in rows.items()}


DATASET_B: dict[str, Any] = {
    "note": f"Published in {TITLE}; not measured here.",
    "temporal": {
        "n": 29_830,
        "methods": _methods(
            {
                "Classifier": (0.719, 0.865, 0.696, 0.532, 0.660, 0.63, 0.224),
                "CPC alone": (0.646, 0.805, 0.612, 0.520, 0.592),
                "TF-IDF + CPC": (0.683, 0.840, 0.657, 0.540, 0.631, 0.61, 0.264),
                "Full triage": (0.719, 0.865, 0.696, 0.558, 0.666),
            }
        ),
        "ece": 0.0048,
        "confident_half": {"accuracy": 0.745, "gain": 0.085, "gain_interval": (0.080, 0.091)},
    },
    "random": {
        "n": 13_144,
        "methods": _methods(
            {
                "Classifier": (0.734, 0.907, 0.705, 0.517, 0.666, 0.65, 0.204),
                "CPC alone": (0.662, 0.858, 0.630, 0.534, 0.610),
                "TF-IDF + CPC": (0.704, 0.881, 0.674, 0.554, 0.649, 0.62, 0.237),
                "Full triage": (0.734, 0.907, 0.705, 0.572, 0.678),
            }
        ),
        "ece": 0.0086,
        "raw_ece": 0.068,
        "temperature": 1.53,
        "confident_half": {"accuracy": 0.762, "gain": 0.096, "gain_interval": (0.088, 0.104)},
        # From a confidence of 0.5 up: accuracy and gap before scaling, then after.
        "bands": [
            (0.517, 0.033, 0.528, 0.021),
            (0.581, 0.069, 0.650, -0.001),
            (0.679, 0.071, 0.751, -0.005),
            (0.759, 0.089, 0.839, 0.001),
            (0.860, 0.078, 0.936, 0.003),
        ],
        # On its cases with a confidence below 0.85.
        "ablation_gains": {
            "Natural top 3": 0.0214,
            "Natural top 6": 0.0121,
            "Balanced 3 + 3": 0.0134,
            "Blank slate": -0.021,
        },
    },
}
