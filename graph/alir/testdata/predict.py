"""Runs ALIR files in the Python compiler's interpreter: for each CASE, CASE.json on CASE.x.npy gives CASE.y.npy."""

import sys

import numpy as np
from alkaid.types import CombLogic

for case in sys.argv[1:]:
    logic = CombLogic.load(f"{case}.json")
    np.save(f"{case}.y.npy", logic.predict(np.load(f"{case}.x.npy"), n_threads=1))
