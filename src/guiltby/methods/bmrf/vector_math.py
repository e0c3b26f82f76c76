"""Exp, log and random numbers in plain arithmetic, so that loops over them compile to SIMD.

The C library's versions are calls, which keep a loop scalar and some twenty times slower.
"""

import numpy as np
from numba import njit

F32 = np.float32
I32 = np.int32
U64 = np.uint64
inlined = njit(inline="always")

_MANTISSA_BITS = 23
_ROOT_HALF_BITS = F32(0.5**0.5).view(I32)


@inlined
def exp(x: F32) -> F32:
    """To float32 precision, for |x| < 87."""
    power = np.rint(x * F32(1.442695041))
    r = x - power * F32(0.693147181)
    series = F32(1 / 24) + r * (F32(1 / 120) + r * F32(1 / 720))
    series = F32(1) + r * (F32(1) + r * (F32(1 / 2) + r * (F32(1 / 6) + r * series)))
    return I32(F32(series).view(I32) + (I32(power) << _MANTISSA_BITS)).view(F32)


@inlined
def log(x: F32) -> F32:
    """To float32 precision, for a positive, normal x."""
    bits = F32(x).view(I32)
    power = I32(I32(bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS)
    mantissa = I32(bits - (power << _MANTISSA_BITS)).view(F32)
    r = (mantissa - F32(1)) / (mantissa + F32(1))
    r2 = r * r
    series = F32(2) + r2 * (F32(2 / 3) + r2 * (F32(2 / 5) + r2 * F32(2 / 7)))
    return F32(power) * F32(0.693147181) + r * series


@inlined
def uniform(key: U64, position: int) -> F32:
    """The number in [0, 1) at any position of a SplitMix64 stream (Steele et al. 2014)."""
    z = U64(key) + U64(position) * U64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> U64(30))) * U64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> U64(27))) * U64(0x94D049BB133111EB)
    return F32(I32(z >> U64(40))) * F32(2.0**-24)
