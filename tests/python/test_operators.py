import struct

import numpy as np
import pytest
from support import ROOT, UNOPTIMISED

import cubegroup
from cubegroup._operators import _sources_of

PROJECT = ROOT / "tests/programs/operator_project"


@pytest.fixture(scope="module")
def scale_add():
    with cubegroup.load_operator(ROOT / "apps/examples/scale_add", check=True, timeout=300) as operator:
        yield operator


def load(name):
    sources = ["op_host/definitions.cpp", "op_host/tiling.cpp", "op_host/infershape.cpp", "op_kernel/sum_each.cpp"]
    return cubegroup.load_operator(PROJECT, name, sources=sources, options=UNOPTIMISED, timeout=300)


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_outputs_and_tiling(scale_add, dtype):
    x, y = np.random.default_rng(0).integers(-99, 99, (2, 7, 999)).astype(dtype)
    result = scale_add(x, y[::-1], alpha=2.0)
    (z,) = result
    assert z.dtype == dtype
    np.testing.assert_array_equal(z, 2 * x + y[::-1])
    assert (result.blocks, result.tiling_key) == (7, 2)
    assert struct.unpack_from("IIf", result.tiling) == (7 * 999, 1024, 2)
    np.testing.assert_array_equal(scale_add(y=y, x=x)[0], x + y)


def test_mistakes_are_named(scale_add):
    x = np.ones(8, np.float32)
    for arguments, named, text in [
        ([x], {}, "missing 'y'"),
        ([x, x, 1, 2], {}, "takes 3 arguments"),
        ([x, x], {"beta": 1}, "no parameter 'beta'"),
        ([x, x], {"alpha": "2"}, "attribute 'alpha' must be a number"),
        ([x, 1], {}, "input 'y' must be an array"),
        ([x.astype(int), x], {}, "input 'x' must hold float16 or float32, not int64"),
        ([x, x.astype(np.float16)], {}, "input 'y' must hold float32, to go with the other inputs"),
    ]:
        with pytest.raises(TypeError, match=text):
            scale_add(*arguments, **named)
    with pytest.raises(cubegroup.UsageError, match="tiling function"):
        scale_add(x, x[1:])


def test_a_list_input_in_a_project_of_several_operators():
    with pytest.raises(cubegroup.UsageError, match="Affine, KeepAbove, SumEach"):
        load(None)
    parts = [np.array([[1, 2], [3, 4]], np.int32), np.array([30], np.int32)]
    (sums,) = load("SumEach")(parts, weights=(2, -1), output_shapes=[[2]])
    assert sums.tolist() == [120, 70]


def test_a_folder_that_is_no_project(tmp_path):
    with pytest.raises(FileNotFoundError, match="op_host"):
        cubegroup.load_operator(tmp_path)


@pytest.mark.parametrize(
    ("is_arch_3510", "expected"),
    [
        (False, ["op_host/def.cpp", "op_kernel/arch22/two.cpp", "op_kernel/one.cpp"]),
        (True, ["op_host/arch35/tiling.cpp", "op_host/def.cpp", "op_kernel/one_apt.cpp", "op_kernel/two.cpp"]),
    ],
)
def test_the_sources_for_each_chip(tmp_path, is_arch_3510, expected):
    kernels = ["one.cpp", "one_apt.cpp", "two.cpp", "arch22/two.cpp", "included.cpp"]
    for name in ["op_host/def.cpp", "op_host/arch35/tiling.cpp", *(f"op_kernel/{kernel}" for kernel in kernels)]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text('#include "included.cpp"\n' if "one" in name else "")
    assert sorted(str(path.relative_to(tmp_path)) for path in _sources_of(tmp_path, is_arch_3510)) == expected


def test_pytorch_gets_tensors_back(scale_add):
    torch = pytest.importorskip("torch")
    (z,) = scale_add(torch.ones(3).half(), torch.ones(3).half(), 3)
    assert z.dtype == torch.float16
    assert z.tolist() == [4, 4, 4]
