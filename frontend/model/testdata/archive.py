"""Packs models with their inputs and their framework's outputs into one zip file."""

import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np


class Archive:
    """`script.py [SEED [FILE]]` writes the committed archive, or a fresh one for `go test -fixtures FILE`."""

    def __init__(self, name):
        seed = int(sys.argv[1]) if len(sys.argv) > 1 else 0
        self.path = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).with_name(name)
        self.rng = np.random.default_rng(seed)
        self.files = {}

    def add(self, name, model, inputs=None, outputs=None, files=None, **case):
        """Adds a case; its keywords are the fields of `fixture` in fixtures_test.go."""
        assert f"{name}/model" not in self.files, name
        self.files[f"{name}/model"] = model.encode() if isinstance(model, str) else bytes(model)
        self.files[f"{name}/case.json"] = json.dumps(case).encode()
        for file, data in (files or {}).items():
            self.files[f"{name}/{file}"] = data
        for file, array in (("inputs", inputs), ("outputs", outputs)):
            if array is not None:
                buffer = io.BytesIO()
                np.save(buffer, np.ascontiguousarray(array).reshape(len(array), -1))
                self.files[f"{name}/{file}.npy"] = buffer.getvalue()

    def save(self):
        with zipfile.ZipFile(self.path, "w") as archive:
            for name, data in sorted(self.files.items()):
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 9)
