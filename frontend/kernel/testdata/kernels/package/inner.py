from . import SCALE


def double(x):
    return 2 * x + SCALE
