"""Small quantised networks, trees and other classifiers."""

from typing import Any

import numpy as np
from alkaid_build import quantize
from numpy.lib.stride_tricks import sliding_window_view
from unseen_common import Array, Ports, draw, fix, pack, saturate, weights


def dense(x: Array, seed: int, bits: int, units: int, keep: int = 100) -> Array:
    return x @ weights(seed, bits, x.shape[-1], units, keep=keep) + weights(seed + 50, bits + 2, units)


def tree(x: Array, seed: int, depth: int, top: int, leaves: Array, node: int = 1) -> Any:
    if depth == 0:
        return leaves[node - len(leaves)]
    feature, cut = draw(seed * 997 + node, 0, 9999, 2)
    left, right = (tree(x, seed, depth - 1, top, leaves, 2 * node + side) for side in (0, 1))
    return left if x[feature % len(x)] < top // 8 + cut % (3 * top // 4) else right


def fault_forest(x: Array) -> Ports:
    """Majority vote of a random forest over four classes."""
    verdicts = np.array([tree(x, 100 + t, 5, 1024, draw(200 + t, 0, 3, 32)) for t in range(40)])
    votes = np.bincount(verdicts, minlength=4)
    return {"fault": votes.argmax(), "votes": votes.max()}


def linear_attention(query: Array, keys: Array, values: Array) -> Array:
    """One query against cached tokens, with ReLU in place of softmax."""
    scores = np.clip(keys @ query >> 5, 0, 31)
    return saturate(scores @ values >> 5, 8)


def branch_perceptron(history: Array, w: Array) -> Ports:
    score = w[0] + np.where(history == 1, w[1:], ~w[1:]).sum()
    return {"taken": score >= 0, "train": abs(score) <= 21}


def lif_neuron(spikes: Array, potential: int, refractory: int) -> Ports:
    """One step of a leaky integrate-and-fire neuron."""
    v = potential - (potential >> 4) + spikes @ weights(3, 6, len(spikes))
    fire = refractory == 0 and v >= 400
    rest = fire or refractory > 0
    return {"fire": fire, "potential": 0 if rest else max(v, -256), "refractory": 5 if fire else max(refractory - 1, 0)}


def logic_net(x: Array) -> Array:
    """Sparse network whose neurons are truth tables of three two-bit inputs."""
    for layer, units in enumerate((24, 12, 5)):
        sources = (draw(layer + 4, 0, len(x) - 1, units, 1) + [0, 3, 7]) % len(x)
        levels = np.indices((4, 4, 4)).reshape(3, 64) * 2 - 3
        tables = np.clip((weights(layer + 7, 5, units, 3) @ levels + 32) >> 4, 0, 3)
        x = np.array([tables[n][pack(x[sources[n]], 2)] for n in range(units)])
    return x


def qubit_readout(i: Array, q: Array) -> bool:
    """Matched filter and threshold on a demodulated trace."""
    envelope = 1 - np.exp(-(np.arange(len(i)) + 1) / 3)
    return i @ fix(envelope * 0.8, 4) - q @ fix(envelope * 0.45, 4) > 137


def tsetlin_vote(x: Array) -> Array:
    literals = np.concatenate([x, 1 - x])
    clauses = literals[draw(10, 0, len(literals) - 1, 3, 2, 10, 4)].all(axis=-1).sum(axis=-1)
    return (clauses[:, 0] - clauses[:, 1]).argmax()


def softmax_head(logits: Array) -> Array:
    e = quantize(np.exp(logits - logits.max()), 0, 1, 5)
    return quantize(e * quantize(1 / np.maximum(e.sum(), 1), 0, 1, 6), 0, 0, 6, "SAT")


def boosted_tagger(x: Array) -> int:
    return sum(tree(x, 20 + t, 3, 256, weights(40 + t, 7, 8)) for t in range(20))


def binary_net(x: Array) -> Array:
    """Two XNOR-popcount layers."""
    hidden = (x == draw(11, 0, 1, 16, len(x))).sum(axis=1) >= draw(12, 14, 18, 16)
    return (hidden == (draw(13, 0, 1, 4, 16) == 1)).sum(axis=1).argmax()


def spike_sorter(features: Array) -> Ports:
    """Nearest template by city-block distance."""
    distance = abs(features - draw(14, -50, 50, 6, len(features))).sum(axis=1)
    return {"unit": distance.argmin(), "outlier": distance.min() > 60}


def pruned_mlp(x: Array) -> Array:
    x = np.clip(dense(x, 15, 4, 16, keep=45) >> 4, 0, 31)
    x = np.clip(dense(x, 16, 4, 10, keep=50) >> 3, 0, 31)
    return dense(x, 17, 4, 5, keep=70)


def heartbeat_conv(x: Array) -> Array:
    """Strided convolution, ReLU and max pooling."""
    maps = np.clip(dense(sliding_window_view(x, 5)[::2], 18, 4, 3) >> 3, 0, 63)
    return maps.reshape(-1, 2, 3).max(axis=1)


def gru_cell(x: Array, h: Array) -> Array:
    both = np.concatenate([x, h])
    update, reset = (np.clip((dense(both, seed, 4, len(h)) >> 5) + 8, 0, 16) for seed in (19, 20))
    candidate = saturate(dense(np.concatenate([x, reset * h >> 4]), 21, 4, len(h)) >> 3, 6)
    return h + (update * (candidate - h) >> 4)


def anomaly_score(x: Array) -> int:
    """Squared length of an encoder's latent mean."""
    hidden = np.clip(dense(x, 22, 4, 8, keep=60) >> 4, 0, 63)
    mean = saturate(dense(hidden, 23, 4, 3) >> 4, 6)
    return (mean * mean).sum()
