"""The formulas of the probes' kernels in NumPy, with the command line and the output that probe.h gives."""

from __future__ import annotations

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def softmax(x: Floats, out: Floats) -> None:
    np.subtract(x, x.max(axis=1, keepdims=True), out=out)
    np.exp(out, out=out)
    out /= out.sum(axis=1, keepdims=True)


def rms_norm(x: Floats, out: Floats) -> None:
    gamma = np.ones(x.shape[1], np.float32)
    np.multiply(x, x, out=out)
    np.divide(x, np.sqrt(out.mean(axis=1, keepdims=True) + np.float32(1e-6)), out=out)
    out *= gamma


def gelu(x: Floats, out: Floats) -> None:
    np.multiply(x, x, out=out)
    out *= np.float32(-1.5957691 * 0.044715)
    out -= np.float32(1.5957691)
    out *= x
    np.exp(out, out=out)
    out += 1
    np.divide(x, out, out=out)


def work_of(job: str, size: int) -> Callable[[], object]:
    """Each job writes into an array that it already has, as a kernel does."""
    if job == "add":
        left, right, total = (np.ones(size, np.float32) for _ in range(3))
        return lambda: np.add(left, right, out=total)
    x = np.tile(np.linspace(-4, 4, size, dtype=np.float32), (size, 1))
    out = np.ones_like(x)
    formula = {"SoftMax": softmax, "RmsNorm": rms_norm, "Gelu": gelu}[job]
    return lambda: formula(x, out)


def main() -> None:
    seconds, job, size = sys.argv[1:]
    work = work_of(job, int(size))
    work()
    times: list[float] = []
    while not times or sum(times) < float(seconds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    print(statistics.median(times), 0)


if __name__ == "__main__":
    main()
