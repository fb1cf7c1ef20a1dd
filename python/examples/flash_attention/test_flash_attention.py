"""Tests flash_attention.asc against NumPy. Run `pytest` here, with cubegroup installed or on PYTHONPATH."""

from pathlib import Path

import numpy as np
import pytest

import cubegroup

SOURCE = Path(__file__).with_name("flash_attention.asc")
HEAD_SIZE = 64
WORKSPACE_BYTES = 64 << 10


@pytest.fixture(scope="module")
def kernels():
    # A checked build also fails a kernel that gives the right result here and would not on the chip.
    with cubegroup.compile(SOURCE, check=True, timeout=300) as compiled:
        yield compiled


def reference(q, k, v):
    q, k, v = (matrix.astype(np.float64) for matrix in (q, k, v))
    scores = q @ k.transpose(0, 2, 1) / np.sqrt(HEAD_SIZE)
    scores = np.where(np.tri(q.shape[1], dtype=bool), scores, -np.inf)
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True) @ v


def random_inputs(heads, length):
    return np.random.default_rng(length).normal(size=(3, heads, length, HEAD_SIZE)).astype(np.float16)


def attention(kernels, q, k, v, cores=(1, 1, 4), workspace=None):
    score_aics, value_aics, aivs = cores
    tiling = {
        "scores": kernels.matmul_tiling(32, 64, HEAD_SIZE, trans_b=True),
        "values": kernels.matmul_tiling(32, HEAD_SIZE, 64),
        "heads": q.shape[0],
        "length": q.shape[1],
        "scale": HEAD_SIZE**-0.5,
        "scoreAics": score_aics,
        "valueAics": value_aics,
        "aivs": aivs,
    }
    exchanges = bytearray(kernels.pack("Exchange") * aivs)
    if workspace is None:
        workspace = np.zeros(WORKSPACE_BYTES, np.uint8)
    out = np.empty_like(q)
    kernels.flash_attention.on_cores(aic=score_aics + value_aics, aiv=aivs)(q, k, v, out, exchanges, workspace, tiling)
    return out


@pytest.mark.parametrize(("heads", "length"), [(1, 1), (2, 64), (3, 150)])
@pytest.mark.parametrize("cores", [(1, 1, 4), (3, 2, 7), (1, 1, 1)], ids="{0[0]}+{0[1]} AICs, {0[2]} AIVs".format)
def test_it_matches_numpy(kernels, heads, length, cores):
    q, k, v = random_inputs(heads, length)
    np.testing.assert_allclose(attention(kernels, q, k, v, cores), reference(q, k, v), atol=3e-3)


def test_scores_that_would_overflow_a_plain_softmax(kernels):
    q, k, v = random_inputs(1, 130)
    np.testing.assert_allclose(attention(kernels, 10 * q, 10 * k, v), reference(10 * q, 10 * k, v), atol=5e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_the_cores_changes_no_bit(kernels, seed):
    q, k, v = random_inputs(2, 70)
    with kernels.with_options(seed=seed) as seeded:
        np.testing.assert_array_equal(attention(seeded, q, k, v), attention(kernels, q, k, v))


def test_a_workspace_that_is_not_zeroed_again_is_a_fault(kernels):
    q, k, v = random_inputs(1, 64)
    workspace = kernels.zeros(WORKSPACE_BYTES, np.uint8)  # It stays in GM, with the first launch's QUIT messages.
    attention(kernels, q, k, v, workspace=workspace)

    with pytest.raises(cubegroup.KernelFault) as caught:
        attention(kernels, q, k, v, workspace=workspace)

    fault = caught.value
    assert fault.rule == "workspace-not-cleared"
    assert Path(fault.file) == SOURCE
    assert "CreateCubeResGroup" in SOURCE.read_text().splitlines()[fault.line - 1]
    assert fault.cores
