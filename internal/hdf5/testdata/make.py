"""Makes the test files with h5py: python make.py"""

import gzip
import io

import h5py
import numpy as np


def write(name, fill, **options):
    buffer = io.BytesIO()
    with h5py.File(buffer, "w", **options) as f:
        fill(f)
    with gzip.GzipFile(f"{name}.h5.gz", "wb", mtime=0) as packed:
        packed.write(buffer.getvalue())


def ramp(*shape):
    return np.arange(np.prod(shape)).reshape(shape) - 3


def supported(f):
    for name in "i1 i2 i4 i8 >i4 f4 f8 >f8".split():
        f[f"types/{name}"] = ramp(2, 3).astype(name)
    f["types/u1"], f["types/bool"] = np.uint8([0, 255]), np.array([True, False])
    f["scalar"], f["empty"] = np.float32(1.5), np.zeros((0, 4))
    f.create_dataset("chunked", data=ramp(5, 7, 3).astype("f4"), chunks=(2, 3, 2))
    f.create_dataset("compressed", data=ramp(40, 9).astype("i4"), chunks=(1, 4), compression="gzip", shuffle=True)
    compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    compact.set_layout(h5py.h5d.COMPACT)
    f.create_dataset("compact", data=ramp(4).astype("i2"), dcpl=compact)
    many = f.create_group("many")
    for i in range(300):  # enough for a B-tree of two levels
        many[f"n{i}"] = f["scalar"]
    many["loop"] = f
    f.attrs["text"], f.attrs["long"], f.attrs["blank"] = "héllo", "x" * 70000, ""
    f.attrs["texts"], f.attrs["fixed"] = ["a", "bcd"], np.array([b"a", b"bcd"])
    f.attrs["numbers"], f.attrs["none"], f.attrs["null"] = ramp(3), [], h5py.Empty("f4")


def unsupported(f):
    f["half"], f["record"] = np.float16([1]), np.zeros(1, "i4,f4")
    f.create_dataset("lzf", data=ramp(8), compression="lzf")
    f.create_dataset("unwritten", (1 << 20,), "f4")
    f.create_dataset("partial", (8,), "f4", chunks=(2,))[:2] = 1
    f.create_dataset("bomb", data=np.zeros(1 << 24, "u1"), chunks=(1 << 24,), compression="gzip")
    f.create_dataset("external", (1,), "f4", external="elsewhere")
    f["soft/link"] = h5py.SoftLink("/half")
    f.create_group("ordered", track_order=True)


write("supported", supported)
write("unsupported", unsupported)
write("latest", lambda f: None, libver="latest")
