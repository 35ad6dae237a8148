"""What the Keras 3 test models share."""

from pathlib import Path

import hgq.layers as H
import keras
import numpy as np
from corpus import Corpus
from hgq.config import QuantizerConfig

corpus = Corpus("keras3.tar.gz")
rng = corpus.rng
makers = []
ROUNDINGS = ["TRN", "TRN_ZERO", "RND", "RND_CONV", "RND_ZERO", "RND_MIN_INF", "RND_INF", "S_RND"]


def case(maker):
    makers.append(maker)
    return maker


def coarse(values, step=1 / 64):
    """Short mantissas keep the archive small."""
    return np.round(values / step) * step


def randomize(model, step):
    for v in model.weights:
        if not v.shape or "fixed" in v.path.split("/"):
            continue
        if v.name == "k":
            v.assign(np.asarray(v) * (rng.random(v.shape) < 0.9))
        elif v.name in ("b", "i", "f"):
            pruned = rng.random(v.shape) < (0.05 if np.prod(v.shape) > 4 and v.name != "i" else 0)
            v.assign(np.asarray(v) + coarse(rng.uniform(-1.5, 1.5, v.shape), 0.5) - 9 * pruned)
        elif "variance" in v.name:
            v.assign(coarse(rng.uniform(0.3, 3, v.shape)))
        else:
            v.assign(coarse(rng.normal(0, 0.6, v.shape), step))


def save(name, model, x=None, files=("model.keras",), step=1 / 64, **options):
    if step:
        randomize(model, step)
    x = [corpus.inputs(t.shape[1:]) for t in model.inputs] if x is None else [np.array(x, "float32")]
    structured = keras.tree.pack_sequence_as(model.input, x) if len(x) > 1 else x[0]
    reference = options.pop("reference", model)
    savers = {
        "model.keras": model.save,
        "model.h5": model.save,
        "model.json": lambda path: Path(path).write_text(model.to_json()),
        "model.weights.h5": model.save_weights,
    }
    outputs = keras.tree.flatten(reference(structured))
    corpus.add(name, {f: savers[f] for f in files}, x, outputs, **options)


BOTH = ("model.keras", "model.h5")


def kif(i, f, overflow="SAT", rounding="RND", k=True, place="datalane", **more):
    return QuantizerConfig("kif", place, k0=k, i0=i, f0=f, overflow_mode=overflow, round_mode=rounding, **more)


def fixed(x, i=2, f=3, overflow="SAT", rounding="RND"):
    """A quantiser with one format for all elements."""
    return H.Quantizer(kif(i, f, overflow, rounding, heterogeneous_axis=()))(x)


def branches(shape, f):
    x = keras.Input(shape)
    return keras.Model(x, f(H.Quantizer(kif(2, 3))(x)))
