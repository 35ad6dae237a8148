"""Writes models, with inputs and their framework's outputs, into one archive."""

import argparse
import gzip
import io
import json
import tarfile
import tempfile
from pathlib import Path

import numpy as np


def rows(arrays):
    """Lays samples out as vector files do: all ports side by side."""
    return np.concatenate([np.asarray(a, "float32").reshape(len(a), -1) for a in arrays], axis=1)


class Corpus:
    def __init__(self, default_path):
        parser = argparse.ArgumentParser()
        parser.add_argument("--output", default=default_path)
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--samples", type=int, default=24)
        parser.add_argument("only", nargs="*", help="names of the models to make")
        self.args = parser.parse_args()
        self.rng = np.random.default_rng()
        self.files = {}

    def inputs(self, shape):
        """Multiples of 1/32, so that there are ties; every fourth sample overflows."""
        x = self.rng.normal(0, 1.5, (self.args.samples, *shape))
        x[::4] *= 4
        return np.clip(np.round(x * 32) / 32, -15, 15).astype("float32")

    def add(self, name, savers, inputs=None, outputs=None, **case):
        """savers maps file names to functions that write them; case is for the Go test."""
        for file, save in savers.items():
            with tempfile.TemporaryDirectory() as folder:
                save(str(Path(folder, file)))
                self.files[f"{name}/{file}"] = Path(folder, file).read_bytes()
        for file, arrays in {"inputs.npy": inputs, "outputs.npy": outputs}.items():
            if arrays is not None:
                buffer = io.BytesIO()
                np.save(buffer, rows(arrays))
                self.files[f"{name}/{file}"] = buffer.getvalue()
        self.files[f"{name}/case.json"] = json.dumps(case).encode()

    def make(self, makers):
        """Makes all models, or replaces the named ones in the archive."""
        path = Path(self.args.output)
        if self.args.only and path.exists():
            with tarfile.open(path) as archive:
                self.files = {
                    m.name: archive.extractfile(m).read() for m in archive if m.name.split("/")[0] not in self.args.only
                }
        for maker in makers:
            name = maker.__name__
            if not self.args.only or name in self.args.only:
                print(name, flush=True)
                self.rng.bit_generator.state = np.random.PCG64([self.args.seed, *name.encode()]).state
                maker(name)
        with gzip.GzipFile(path, "wb", mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
            for name, data in sorted(self.files.items()):
                member = tarfile.TarInfo(name)
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
