"""From a logit to a risk, and from a risk to a route. Training and screening share these."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

DECIMALS = 4


class Route(StrEnum):
    CONFIDENT = "confident"
    UNCERTAIN = "uncertain"
    ESCALATED = "escalated"


class Band(StrEnum):
    LOWER = "lower"
    UNCLEAR = "unclear"
    HIGHER = "higher"


def risk_of(logit: ArrayLike, temperature: float) -> NDArray[np.float64]:
    """The adverse class's probability, were both classes equally common.

    It is rounded here, so that the route always follows from the figure that users see.
    """
    return _rounded(0.5 + 0.5 * np.tanh(np.asarray(logit, float) / temperature / 2))


def confidence_of(risk: ArrayLike) -> NDArray[np.float64]:
    return _rounded(0.5 + np.abs(np.asarray(risk, float) - 0.5))


def _rounded(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values.round(DECIMALS)


def confidence_band(risk: ArrayLike) -> NDArray[np.intp]:
    """0 for a confidence of 0.5 to 0.6, and so on up to 4 for 0.9 to 1."""
    return np.digitize(confidence_of(risk), [0.6, 0.7, 0.8, 0.9])


def is_adverse(risk: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(risk) >= 0.5


def is_confident(risk: ArrayLike, threshold: float | None) -> NDArray[np.bool_]:
    """With no threshold, because none could be fitted, nothing is confident."""
    return confidence_of(risk) >= (np.inf if threshold is None else threshold)


def band_of(risk: float, threshold: float | None) -> Band:
    if not is_confident(risk, threshold):
        return Band.UNCLEAR
    return Band.HIGHER if is_adverse(risk) else Band.LOWER
