"""The kernels that both compilers are given, unchanged."""

import numpy as np


def matvec(x: np.ndarray, weights: str) -> np.ndarray:
    y: np.ndarray = x @ np.load(weights)
    return y


def sort(x: np.ndarray) -> np.ndarray:
    return np.sort(x)


def histogram(x: np.ndarray, bins: int) -> np.ndarray:
    return np.histogram(x, bins=bins, range=(0, 256))[0]


def forest(x: np.ndarray, trees: str) -> np.ndarray:
    """Sums full binary trees, stored in heap order, into one score per class."""
    stored = np.load(trees)
    features, thresholds, leaves = stored["features"], stored["thresholds"], stored["leaves"]
    classes, rounds, splits = features.shape

    def pick(label: int, tree: int, node: int) -> np.ndarray:
        if node >= splits:
            return np.array([leaves[label, tree, node - splits]])
        feature = int(features[label, tree, node])
        goes_left = x[feature : feature + 1] < int(thresholds[label, tree, node])
        return np.where(goes_left, pick(label, tree, 2 * node + 1), pick(label, tree, 2 * node + 2))

    return np.stack([np.sum(np.concatenate([pick(c, t, 0) for t in range(rounds)])) for c in range(classes)])
