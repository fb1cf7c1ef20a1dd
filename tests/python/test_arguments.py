import array
import ctypes
import gc
import struct

import numpy as np
import pytest

import cubegroup

PLAN = {
    "tag": 7,
    "factor": 0.5,
    "packed": {"first": 9, "second": -(2**40)},
    "grid": [[1, 2, 3], [4, 5, -6]],
    "pair": np.array([1.5, 2.5]),
    "extra": None,
}
PLAN_BYTES = struct.pack("=BxeBqx6h2x2f4xQ", 7, 0.5, 9, -(2**40), 1, 2, 3, 4, 5, -6, 1.5, 2.5, 0)
FLAT_PLAN = [7, 0.5, 9, -(2**40), -6, 2.5, -1]


class Tensor:
    """Offers an array only by DLPack."""

    def __init__(self, values, device=1):
        self.values = values
        self.device = device

    def __dlpack__(self, **options):
        return self.values.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


def floats(count=64):
    return np.random.default_rng(count).random((3, count), np.float32)


def address_in_gm(kernels, memory):
    address = np.zeros(1, np.uint64)
    kernels.address_of[1](memory, address)
    return int(address[0])


@pytest.mark.parametrize("build", ["kernels", "checked"])
def test_add(request, build):
    x, y, z = floats(4096)
    request.getfixturevalue(build).add[8](x, y, z, len(x))
    np.testing.assert_array_equal(z, x + y)


def test_arguments_by_name(kernels):
    x, y, z = floats()
    kernels.add[1](x, count=np.int64(64), z=z, y=y)
    np.testing.assert_array_equal(z, x + y)
    assert repr(kernels.add).endswith("float* z, uint32_t count)>")


def test_scalars_arrive_exactly(kernels):
    real, whole = np.zeros(4), np.zeros(4, np.uint64)
    kernels.scalars[1](real, whole, -128, 2**64 - 1, np.bool_(True), 200, -np.inf, np.float16(0.1), 3, 1 / 3)
    assert whole.tolist() == [2**64 - 128, 2**64 - 1, 1, 200]
    assert real.tolist() == [-np.inf, float(np.float16(0.1)), 3, 1 / 3]


def test_half_and_bfloat16(kernels):
    halves, out = np.array([0.5, 65504], np.float16), np.zeros(2, np.float32)
    kernels.widen[1](halves, cubegroup.to_bfloat16([257, 2**17]), out, 2)
    assert out.tolist() == [256.5, 65504 + 2**17]


def test_bfloat16_rounds_to_even():
    rounded = cubegroup.from_bfloat16(cubegroup.to_bfloat16([[257, 259, -258.9], [np.nan, 3.4e38, 0]]))
    np.testing.assert_array_equal(rounded, [[256, 260, -258], [np.nan, np.inf, 0]])


@pytest.mark.parametrize(
    ("change", "error", "text"),
    [
        ({"count": 64.0}, TypeError, "'count' must be an integer"),
        ({"count": np.zeros(1, int)}, TypeError, "'count' must be an integer"),
        ({"count": -1}, OverflowError, "'count' is -1, which does not fit in uint32_t"),
        ({"x": 3}, TypeError, "'x' is a pointer"),
        ({"y": [1.0, 2.0]}, TypeError, "'y' is a pointer.*not list"),
        ({"x": np.array([None])}, TypeError, "'x' must hold numbers"),
        ({"x": np.zeros(64, ">f4")}, TypeError, "'x' is in the other byte order"),
        ({"z": np.zeros(64)}, TypeError, "'z' points to float, so it must hold float32, not float64"),
        ({"z": Tensor(None, device=2)}, TypeError, "'z' cannot be used: it is not on the CPU"),
        ({"y": {"unheard": 1}}, TypeError, "'y' is a dict, and no struct"),
        ({"w": 1}, TypeError, "no parameter 'w'"),
    ],
)
def test_a_wrong_argument_is_named(kernels, change, error, text):
    with pytest.raises(error, match=text):
        kernels.add[1](**{**dict(zip("xyz", floats())), "count": 64, **change})


def test_a_wrong_count_is_named(kernels):
    x, y, z = floats()
    with pytest.raises(TypeError, match="missing 'count'"):
        kernels.add[1](x, y, z)
    with pytest.raises(TypeError, match=r"add\(x, y, z, count\) takes 4 arguments, and was given 5"):
        kernels.add[1](x, y, z, 64, 0)
    with pytest.raises(TypeError, match=r"add\[blocks\]"):
        kernels.add(x, y, z, 64)
    with pytest.raises(cubegroup.UsageError, match="1 to 65535 blocks"):
        kernels.add[0](x, y, z, 64)


@pytest.mark.parametrize("wrap", [np.asarray, Tensor])
def test_strided_arrays_are_seen_in_their_own_order(kernels, wrap):
    source = np.arange(12, dtype=np.int32).reshape(3, 4)
    target = np.zeros(24, np.int32)
    kernels.increment[1](wrap(source.T), wrap(target[::-2]), 12)
    assert target[::-2].tolist() == (source.T.ravel() + 1).tolist()
    assert not target[::2].any()


def test_buffers_and_null(kernels):
    target = array.array("i", [0, 0])
    kernels.increment[1](struct.pack("2i", 4, 5), target, 2)
    assert target.tolist() == [5, 6]
    assert address_in_gm(kernels, None) == 0
    assert address_in_gm(kernels, np.zeros((0, 3))) != 0


@pytest.mark.parametrize("in_gm", [False, True])
def test_overlapping_views_overlap_in_gm(kernels, in_gm):
    values = kernels.zeros(6, np.int32) if in_gm else np.zeros(6, np.int32)
    kernels.increment[1](values[:5], values[1:], 5)
    assert values.tolist() == [0, 1, 2, 3, 4, 5]
    kernels.increment[1](values[::2], values[::2], 3)
    kernels.increment[1](values[::2], values[1::2], 3)
    assert values.tolist() == [1, 2, 3, 4, 5, 6]


def test_what_cannot_be_written_back_serves_only_as_an_input(kernels):
    frozen = np.arange(4, dtype=np.int32)
    frozen.flags.writeable = False
    square = np.arange(4, dtype=np.int32).reshape(2, 2)
    repeated = np.broadcast_to(np.int32(5), 4)
    for source, target, cause in [
        (square, frozen, "is read-only"),
        (square, repeated, "has elements that share memory"),
        (square, square.T, "shares memory with argument 'from'"),
    ]:
        out = np.zeros(4, np.int32)
        kernels.increment[1](target, out, 4)
        assert out.tolist() == (target.ravel() + 1).tolist()
        with pytest.raises(cubegroup.UsageError, match=f"'to' was changed by the kernel, but it {cause}"):
            kernels.increment[1](source, target, 4)
    assert frozen.tolist() == square.ravel().tolist() == [0, 1, 2, 3]


def test_arrays_stay_in_gm(kernels, checked):
    x, y, _ = floats()
    total = kernels.to_gm(x)
    address = address_in_gm(kernels, total)
    kernels.add[1](total, y, total, 64)
    checked.add[1](total, y, total, 64)  # To another Device, it is an ordinary array.
    np.testing.assert_array_equal(total, x + y + y)
    assert address_in_gm(kernels, total[8:]) == address + 32


def test_gm_is_freed_with_the_last_view(kernels):
    with kernels.with_options(gm_bytes=8 << 20) as small:
        view = small.zeros(5 << 20, np.uint8)[1:]
        with pytest.raises(cubegroup.ResourceError, match="out of GM"):
            small.zeros(5 << 20, np.uint8)
        del view
        gc.collect()
        for extra in range(3):
            address_in_gm(small, np.zeros((5 << 20) + 64 * extra, np.uint8))
        survivor = small.to_gm(np.arange(3))
    assert survivor.tolist() == [0, 1, 2]


@pytest.mark.parametrize("kernel", ["plan_by_value", "plan_in_gm"])
def test_a_struct_is_a_dict_or_bytes(kernels, kernel):
    class Raw(ctypes.Structure):
        _fields_ = (("content", ctypes.c_uint8 * len(PLAN_BYTES)),)

    for plan in (PLAN, PLAN_BYTES, Raw.from_buffer_copy(PLAN_BYTES)):
        out = np.zeros(7)
        kernels[kernel][1](plan, out)
        assert out.tolist() == FLAT_PLAN

    extra = np.array([0, 41], np.int32)
    kernels[kernel][1]({**PLAN, "extra": extra}, out)
    assert (out[6], extra[1]) == (41, 42)


def test_a_structured_array_keeps_its_padding(kernels):
    padded = np.dtype({"names": ["tag"], "formats": ["u1"], "itemsize": len(PLAN_BYTES)})
    out = np.zeros(7)
    kernels.plan_in_gm[1](np.frombuffer(PLAN_BYTES, padded), out)
    assert out.tolist() == FLAT_PLAN


def test_pack_and_the_vendors_macros(kernels):
    assert kernels.pack("Plan", **PLAN) == PLAN_BYTES
    assert kernels.pack("VendorTiling", extents=[5]) == struct.pack("4Q", 0, 5, 0, 0)
    out = np.zeros(1, np.uint64)
    kernels.last_extent[1]({"rank": 2, "extents": (3, 2**40)}, out)
    assert out[0] == 2**40


@pytest.mark.parametrize(
    ("plan", "text"),
    [
        ({**PLAN, "tagg": 1}, "Plan has no field 'tagg'"),
        ({"tag": 1, "factor": 2, "pair": []}, "lacks these fields of Plan: packed, grid, extra"),
        ({**PLAN, "packed": {"first": 0.5, "second": 0}}, "field 'packed', field 'first' must be an integer"),
        ({**PLAN, "pair": [1, 2, 3]}, "field 'pair' has 3 elements"),
    ],
)
@pytest.mark.parametrize("kernel", ["plan_by_value", "plan_in_gm"])
def test_a_wrong_field_is_named(kernels, kernel, plan, text):
    with pytest.raises(TypeError, match=f"argument 'plan'.*{text}"):
        kernels[kernel][1](plan, np.zeros(7))


def test_a_struct_of_the_wrong_size_is_refused(kernels):
    with pytest.raises(TypeError, match="'plan' has 47 bytes, and Plan takes 48"):
        kernels.plan_by_value[1](PLAN_BYTES[1:], np.zeros(7))


def test_a_template_kernel(kernels):
    with pytest.raises(AttributeError, match=r"count_up is a template"):
        _ = kernels.count_up
    out = kernels.zeros(3, np.int16)
    kernels["inner::count_up<int16_t, -2>"][1](out, first=5, count=3)
    assert out.tolist() == [5, 3, 1]


def test_names(kernels):
    with pytest.raises(AttributeError, match=r"no kernel ad; it has .*add"):
        _ = kernels.ad
    out = np.zeros(1, np.int32)
    kernels.acct[1](out)
    assert out[0] == 1


def test_pytorch(kernels):
    torch = pytest.importorskip("torch")
    out = torch.zeros(2, 2)
    brains = torch.tensor([0, 256, 0, 512], dtype=torch.bfloat16)
    kernels.widen[1](torch.tensor([0.5, 2]).half(), brains[1::2], out[:, 1], torch.tensor(2))
    assert out.tolist() == [[0, 256.5], [0, 514]]
    with pytest.raises(TypeError, match=r"'out' cannot be used.*detach"):
        kernels.widen[1](None, None, out.requires_grad_(), 0)


def test_ml_dtypes(kernels):
    ml_dtypes = pytest.importorskip("ml_dtypes")
    out = np.zeros(1, np.float32)
    kernels.widen[1](np.ones(1, np.float16), np.array([256], ml_dtypes.bfloat16), out, 1)
    assert out[0] == 257
