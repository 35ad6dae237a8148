"""Small quantised networks and boosted trees."""

import numpy as np
from alkaid_build import quantize
from common import saturate, tree, weights, windows


def jet_tagger(x: np.ndarray) -> np.ndarray:
    hidden = quantize(np.maximum(x @ weights(3, 4, len(x), 8) / 8, 0), 0, 2, 3, "SAT")
    return (hidden @ weights(4, 4, 8, 3)).argmax()


def binary_layer(x: np.ndarray) -> np.ndarray:
    signs = weights(5, 6, 8, len(x)) > 0
    return (x == signs).sum(axis=1) > len(x) // 2


def linear_svm(x: np.ndarray) -> np.ndarray:
    margin = x @ weights(7, 8, len(x)) - 311
    return margin > 0


def regression_tree(x: np.ndarray) -> np.ndarray:
    correction = tree(x, 41, 3 + len(x) // 4, 1024)
    return x[0] + correction


def boosted_stumps(x: np.ndarray) -> np.ndarray:
    cuts = weights(8, 8, len(x)) + 128
    return np.where(x > cuts, weights(9, 6, len(x)), weights(10, 6, len(x))).sum()


def oblivious_trees(x: np.ndarray) -> np.ndarray:
    tests = x > weights(11, 7, 4, len(x)) + 64
    index = tests.reshape(-1, 4) @ np.array([1, 2, 4, 8])
    return np.sum([weights(12 + n, 6, 16)[i] for n, i in enumerate(index)], axis=0)


def conv_two_filters(x: np.ndarray) -> np.ndarray:
    total = np.einsum("rcij,fij->frc", windows(x, 3, 3), weights(13, 4, 2, 3, 3))
    return np.clip(total >> 3, 0, 15)


def max_pool(x: np.ndarray) -> np.ndarray:
    blocks = x.reshape(-1, 2, 2, 2)
    return blocks.max(axis=(1, 3))


def rnn_cell(x: np.ndarray, h: np.ndarray) -> np.ndarray:
    total = x @ weights(19, 5, 2, len(h)) + h @ weights(20, 5, len(h), len(h))
    return quantize(np.tanh(saturate(total >> 4, 6) / 16), 1, 0, 4, "SAT", "RND")


def attention_scores(query: np.ndarray, keys: np.ndarray) -> np.ndarray:
    scores = keys @ query
    return saturate(scores >> 2, 7)


def naive_bayes(x: np.ndarray) -> np.ndarray:
    likelihood = weights(24, 6, len(x), 8, 3)
    scores = np.sum([likelihood[n][v] for n, v in enumerate(x)], axis=0)
    return scores.argmax()
