"""What kernels import, so that they run in CPython as they do in alkaid."""

from .ops import einsum, quantize, relu

__all__ = ["einsum", "quantize", "relu"]
