"""Small quantised networks, trees and learning rules."""

import numpy as np
from alkaid_build import quantize
from unseen_common import Array, Ports, draw, fixed, pack, saturate


def hard_swish(x: Array) -> Array:
    return quantize(x * np.clip(x + 3, 0, 6) * (43 / 256), 1, 3, 4, "SAT", "RND")


def ctc_collapse(labels: Array, previous: int) -> Ports:
    """Marks the frames that emit a symbol in greedy CTC decoding, and gives each its place."""
    emit = (labels != 0) & (labels != np.concatenate([[previous], labels[:-1]]))
    return emit, np.cumsum(emit)


def q_learning_update(value: int, reward: int, following: Array, done: int) -> Ports:
    best = following.max()
    target = reward + (0 if done else best - (best >> 4))
    return saturate(value + (target - value >> 3), 10), following.argmax()


def weightless_classifier(retina: Array) -> Ports:
    """A WiSARD network: each class counts the random tuples that it has seen."""
    tuples = np.argsort(draw(5, 0, 9999, 60)).reshape(10, 6)
    address = [pack(retina[taps]) for taps in tuples]
    memory = draw(6, 0, 1, 4, 10, 64)
    scores = np.array([sum(ram[a] for ram, a in zip(rams, address, strict=True)) for rams in memory])
    return scores.argmax(), scores.max()


def lstm_step(x: Array, hidden: Array, cell: Array) -> Ports:
    """Two LSTM units with hard activations."""
    z = draw(7, -7, 7, 8, 5) @ np.concatenate([x, hidden]) + draw(8, -40, 40, 8)
    keep, write, show = np.clip((z[:6] >> 5) + 8, 0, 15).reshape(3, 2)
    cell = saturate(keep * cell + write * saturate(z[6:] >> 3, 5) >> 4, 7)
    return show * saturate(cell, 5) >> 4, cell


def rotary_embedding(pairs: Array, position: int) -> Ports:
    angle = np.outer(100.0 ** -(np.arange(3) / 3), np.arange(32))
    cos, sin = fixed(0.98 * np.cos(angle), 5)[:, position], fixed(0.98 * np.sin(angle), 5)[:, position]
    a, b = pairs.T
    return saturate(a * cos - b * sin >> 5, 6), saturate(a * sin + b * cos >> 5, 6)


def winograd_tile(patch: Array) -> Array:
    """Four outputs of a 3 by 3 convolution, from 16 products."""
    into = np.array([[1, 0, -1, 0], [0, 1, 1, 0], [0, -1, 1, 0], [0, 1, 0, -1]])
    out = np.array([[1, 1, 1, 0], [0, 1, -1, -1]])
    spread = np.array([[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]])
    weights = spread @ draw(9, -15, 15, 3, 3) @ spread.T
    return np.clip(out @ (weights * (into @ patch @ into.T)) @ out.T >> 7, 0, 255)


def additive_risk_model(features: Array) -> Ports:
    """An explainable boosting machine: a shape table for each feature, and one for a pair."""
    shapes = np.cumsum(draw(10, -4, 5, 5, 16), axis=1)
    score = sum(shape[v] for shape, v in zip(shapes, features, strict=True))
    score += draw(11, -6, 6, 4, 4)[features[0] >> 2, features[3] >> 2]
    return score, score > 20


def factorisation_machine(user: int, item: int, context: int) -> int:
    """A click score from the pairwise products of three embeddings."""
    u, i, c = draw(12, -7, 7, 64, 4)[user], draw(13, -7, 7, 64, 4)[item], draw(14, -7, 7, 8, 4)[context]
    return u @ i + (u + i) @ c + draw(15, -30, 30, 64)[item]


def izhikevich_neuron(voltage: int, recovery: int, current: int) -> Ports:
    """One Euler step of a regular-spiking neuron, in sixteenths of a millivolt."""
    if voltage >= 480:
        return -1040, saturate(recovery + 128, 12), True
    change = (voltage * voltage * 41 >> 14) + 5 * voltage + 2240 - recovery + current
    return saturate(voltage + (change >> 1), 12), recovery + (((voltage * 13 >> 6) - recovery) * 5 >> 9), False


def time_warp_column(costs: Array, sample: Array) -> Array:
    """One column of dynamic time warping against a stored gesture."""
    distance = abs(draw(16, 0, 31, len(costs), 3) - sample).sum(axis=1)
    best = [0, costs[:2].min(), *(costs[i - 2 : i + 1].min() for i in range(2, len(costs)))]
    return np.minimum(distance + np.array(best), 511)


def momentum_step(weight: int, velocity: int, gradient: int, rate: int) -> Ports:
    """Stochastic gradient descent with clipping, momentum and weight decay."""
    velocity = saturate(velocity - (velocity >> 3) + saturate(gradient, 8) + (weight >> 8), 12)
    return saturate(weight - (velocity >> rate), 14), velocity


def cartpole_policy(state: Array) -> int:
    """A maxout network that pushes the cart left or right."""
    hidden = (draw(17, -7, 7, 8, 3, 4) @ state + draw(18, -60, 60, 8, 3)).max(axis=1)
    return (draw(19, -7, 7, 2, 8) @ saturate(hidden >> 3, 7)).argmax()


def quadratic_discriminant(features: Array) -> Ports:
    """The class of least Mahalanobis distance, with a triangular whitening matrix for each."""
    whiten = np.tril(draw(20, -15, 15, 4, 6, 6))
    z = saturate(whiten @ features + draw(21, -300, 300, 4, 6) >> 4, 8)
    distance = (z * z).sum(axis=1) + draw(24, 0, 500, 4)
    return distance.argmin(), distance.min() > 9000


def reservoir_step(state: Array, drive: int) -> Ports:
    """A leaky echo state network on a ring with jumps, and its linear readout."""
    total = 5 * np.roll(state, 1) - 2 * np.roll(state, 5) + draw(22, -7, 7, len(state)) * drive
    squash = fixed(0.96 * np.tanh(np.arange(-32, 32) / 16), 5)
    state = state + squash[saturate(total >> 4, 6) + 32] >> 1
    return state, draw(23, -31, 31, len(state)) @ state >> 4
