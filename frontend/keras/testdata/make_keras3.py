"""Makes keras3.tar.gz: small HGQ2 and plain Keras 3 models with random weights and widths.

pip install hgq2==0.2.0 quantizers==1.2.2 keras==3.15.* jax h5py
KERAS_BACKEND=numpy python make_keras3.py
"""

import keras3_graphs  # noqa: F401
import keras3_layers  # noqa: F401
import keras3_pitfalls  # noqa: F401
from hgq.config import QuantizerConfigScope
from keras3_tools import corpus, makers

with (
    QuantizerConfigScope(place="datalane", default_q_type="kif", i0=2, f0=3),
    QuantizerConfigScope(place=("weight", "bias", "table"), b0=4, i0=1),
):
    corpus.make(makers)
