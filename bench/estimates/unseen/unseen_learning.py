"""Small quantised networks and trees."""

import numpy as np
from unseen_common import Value, draw, fixed, saturate, weights


def separable_block(patch: Value) -> Value:
    """A depthwise 3x3 and a pointwise convolution at one pixel."""
    depth = np.clip((patch * weights(10, 7, 3, 3, 4)).sum(axis=(0, 1)) >> 3, 0, 31)
    return np.clip((depth @ weights(11, 7, 4, 8) + weights(12, 40, 8)) >> 3, 0, 31)


def rms_norm(x: Value) -> Value:
    scale = fixed(1 / np.sqrt(np.arange(128) + 0.5), 6)[min((x * x).sum() >> 5, 127)]
    return saturate(x * scale >> 4, 6)


def squeeze_excite(x: Value) -> Value:
    hidden = np.maximum(x.sum(axis=0) @ weights(13, 7, 4, 2) >> 5, 0)
    gate = np.clip((hidden @ weights(14, 7, 2, 4) >> 4) + 8, 0, 15)
    return x * gate >> 4


def deep_sets(particles: Value, present: Value) -> Value:
    latent = np.clip((particles @ weights(15, 7, 3, 6) + weights(16, 31, 6)) >> 4, 0, 15)
    return (latent * present[:, None]).sum(axis=0) @ weights(17, 7, 6, 2)


def graph_convolution(nodes: Value, adjacent: Value) -> Value:
    """One message-passing step with max aggregation."""
    gathered = (adjacent[:, :, None] * nodes).max(axis=1)
    return np.clip((nodes @ weights(18, 5, 2, 3) + gathered @ weights(19, 5, 2, 3)) >> 2, 0, 15)


def hypervector_encode(levels: Value) -> Value:
    """Bind each feature's level to its key and bundle by majority."""
    return (draw(20, 0, 1, 8, 32)[levels] ^ draw(21, 0, 1, 7, 32)).sum(axis=0) > 3


def product_quantiser_scan(tables: Value, codes: Value, best: Value) -> Value:
    distance = tables[np.arange(len(codes)), codes].sum()
    return min(distance, best), distance < best


def requantise_channel(total: Value, channel: Value) -> Value:
    """An accumulator to int8 with each channel's bias, multiplier and shift."""
    scaled = (total + weights(22, 2000, 16)[channel]) * draw(23, 128, 255, 16)[channel]
    return saturate(((scaled >> draw(24, 12, 15, 16)[channel]) + 1 >> 1) - 5, 8)


def kolmogorov_arnold(x: Value) -> Value:
    """Two layers with a learnt curve on every edge."""
    basis = np.maximum(8 - np.abs(np.arange(32) - 8 * np.arange(5)[:, None]), 0)
    for seed, outputs in (25, 4), (26, 2):
        curves = weights(seed, 15, outputs, len(x), 5) @ basis >> 3
        sums = [sum(curve[v] for curve, v in zip(row, x, strict=True)) for row in curves]
        x = np.clip((np.array(sums) >> 1) + 16, 0, 31)
    return x


def expert_router(token: Value, full: Value) -> Value:
    logits = np.where(full, -512, token @ weights(27, 7, 8, 6) >> 2)
    return logits.argmax(), logits.max()


def random_ferns(patch: Value) -> Value:
    first = draw(28, 0, 15, 4, 5)
    tests = patch[first] > patch[(first + draw(29, 1, 15, 4, 5)) % 16]
    leaves = tests @ (1 << np.arange(5))
    return draw(30, 0, 15, 4, 32, 3)[np.arange(4), leaves].sum(axis=0).argmax()


def rule_ensemble(x: Value) -> Value:
    """Class scores from weighted rules of three threshold conditions each."""
    holds = (x[draw(31, 0, 15, 160, 3)] > draw(32, 100, 920, 160, 3)) == draw(33, 0, 1, 160, 3)
    return holds.all(axis=1) @ weights(34, 31, 160, 3)


def structured_sparse_dot(x: Value, kept: Value, where: Value, total: Value) -> Value:
    """Multiply and accumulate with two weights kept in each four."""
    return total + (np.take_along_axis(x, where, axis=1) * kept).sum()


def box_overlap(a: Value, b: Value) -> Value:
    """Whether two detections' intersection over union exceeds a half."""
    sides = np.maximum(np.minimum(a[:2] + a[2:], b[:2] + b[2:]) - np.maximum(a[:2], b[:2]), 0)
    return 3 * sides.prod() > a[2] * a[3] + b[2] * b[3]


def spike_timing_update(weight: Value, ages: Value, spikes: Value, age: Value, fired: Value) -> Value:
    """Spike-timing-dependent plasticity of one neuron's synapses."""
    decay = fixed(np.exp(-np.arange(16) / 5), 4)
    return np.clip(weight + fired * decay[ages] - spikes * (decay[age] >> 1), 0, 255)
