"""Small classifiers."""

import numpy as np
from alkaid_build import quantize, relu

CENTROIDS = np.array([[8, 12], [40, 9], [25, 50], [55, 44]])
HIDDEN = np.array([[5, -3, 7, 0, -6, 2], [-2, 6, 1, -7, 3, 4], [3, 3, -5, 6, 0, -1], [-7, 1, 2, 4, 5, -3]]) / 8
OUTPUT = np.array([[4, -6], [-3, 5], [7, 1], [-2, -4], [1, 6], [-5, 3]]) / 4


def nearest_centroid(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The assignment step of k-means, and how many points each cluster got."""
    labels = ((points[:, None, :] - CENTROIDS) ** 2).sum(axis=-1).argmin(axis=1)
    return labels, np.bincount(labels, minlength=len(CENTROIDS))


def perceptron(x: np.ndarray) -> np.ndarray:
    hidden = quantize(relu(x @ HIDDEN + 0.5), 0, 4, 2, overflow_mode="SAT", round_mode="RND")
    return hidden @ OUTPUT


def softmax(scores: np.ndarray) -> np.ndarray:
    weights = quantize(np.exp(scores - scores.max()), 0, 1, 7, round_mode="RND")
    return quantize(weights / weights.sum(), 0, 0, 6, overflow_mode="SAT")
