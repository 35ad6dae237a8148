"""Sorting, features, a network and a threshold, optimised as one design."""

from collections.abc import Callable

import numpy as np
from physics import leading_jets

# Named under `uses` in the manifest.
perceptron: Callable[[np.ndarray], np.ndarray]


def decision(jets: np.ndarray, threshold: float = 1.5) -> dict[str, np.ndarray]:
    first, second = leading_jets(jets, 2)
    features = np.array([first[0], second[0], jets[:, 0].sum() // 4, abs(first[1] - second[1])]) / 16
    signal, background = perceptron(features)  # noqa: F821
    return {"accept": signal - background > threshold, "score": signal - background}
