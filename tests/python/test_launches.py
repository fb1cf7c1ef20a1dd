import json
import pickle

import numpy as np
import pytest
from support import SOURCE, line_with

import cubegroup


def test_a_fault_has_its_rule_line_and_cores(kernels):
    x, z = np.ones(64, np.float32), np.zeros(40, np.float32)
    with pytest.raises(cubegroup.KernelFault) as caught:
        kernels.add[4](x, x, z, 64)
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.rule, fault.file, fault.line) == ("out-of-bounds", str(SOURCE), line_with("stores the sum"))
    assert set(fault.cores) <= {"AIV 2", "AIV 3"}
    assert str(fault).startswith(f"{SOURCE}:{fault.line}: error: {fault.cores[0]}")
    assert not z.any()
    kernels.add[1](x, x, z, 40)
    assert (z == 2).all()


def test_a_crash_has_a_backtrace(kernels, capsys):
    with pytest.raises(cubegroup.KernelFault, match="SIGSEGV") as caught:
        kernels.crash[1](None)
    assert caught.value.report.backtrace[0].line == line_with("crashes")
    assert capsys.readouterr().err == ""


def test_check_is_strict(kernels, checked):
    x, y = np.ones((2, 8), np.float32)
    assert kernels.copy_without_flags[1](x, y).warnings == []
    with pytest.raises(cubegroup.KernelFault) as caught:
        checked.copy_without_flags[1](x, y)
    assert (caught.value.rule, caught.value.line) == ("pipe-race", line_with("races with the load"))

    with pytest.warns(cubegroup.KernelWarning, match="pipe-race") as warned:
        summary = checked.with_options(fatal_warnings=False).copy_without_flags[1](x, y)
    assert [report.rule for report in summary.warnings] == ["pipe-race"]
    assert warned[0].filename == __file__
    assert checked.with_options(disabled_rules=["pipe-race"]).copy_without_flags[1](x, y).warnings == []


def test_printf_is_captured(kernels, capsys):
    kernels.say[2](5000)  # More than a pipe holds.
    expected = [f"block {block}, line {line}: 你好" for block in range(2) for line in range(5000)]
    assert sorted(capsys.readouterr().out.splitlines()) == sorted(expected)


@pytest.mark.parametrize(("aic", "aiv"), [(1, 1), (2, 7), (5, 3)])
def test_any_counts_of_cores(kernels, aic, aiv):
    aics, aivs = np.zeros((2, 8), np.int32)
    kernels.count_cores.on_cores(aic, aiv)(aics, aivs)
    assert aics.tolist() == [1] * aic + [0] * (8 - aic)
    assert aivs.tolist() == [1] * aiv + [0] * (8 - aiv)


def test_counts_that_cannot_be(kernels):
    with pytest.raises(cubegroup.UsageError, match="1 to 2 AICs and 1 to 3 AIVs, not 2 and 4"):
        kernels.with_options(aic=2, aiv=3).count_cores.on_cores(2, 4)(None, None)
    with pytest.raises(cubegroup.UsageError, match="number of blocks"):
        kernels.say.on_cores(1, 1)(0)


def test_a_stall_is_printed_and_the_timeout_fires(kernels, capsys):
    with pytest.raises(cubegroup.KernelFault) as caught:
        kernels.with_options(timeout=1, stall_warning=0.01).spin[1](np.zeros(1, np.int32))
    assert caught.value.rule == "timeout"
    assert "[stalled]" in capsys.readouterr().err


def test_a_seed_decides_the_order(kernels, capsys):
    def order(seed):
        kernels.with_options(seed=seed).say[8](1)
        return capsys.readouterr().out

    assert order(2**63) == order(2**63)
    assert len({order(seed) for seed in range(4)}) > 1


def test_files_and_statistics(kernels, tmp_path):
    files = {name: tmp_path / f"{name}.json" for name in ("profile", "trace", "sarif")}
    x = np.ones(64, np.float32)
    with kernels.with_options(statistics=True, print_profile=False, **files) as watched:
        watched.add[2](x, x, x, 64)
        assert watched.statistics()["launches"] == 1
    content = {name: json.loads(path.read_text()) for name, path in files.items()}
    assert len(content["profile"]["launches"][0]["cores"]) == 2
    assert any(event.get("name") == "Add" for event in content["trace"]["traceEvents"])
    assert content["sarif"]["runs"][0]["results"] == []


@pytest.mark.parametrize(
    ("options", "error", "text"),
    [
        ({"aics": 2}, TypeError, "no option 'aics'"),
        ({"aic": "2"}, TypeError, "'aic' must be an integer"),
        ({"aic": 0}, cubegroup.UsageError, "1 to 64 AICs"),
        ({"timeout": -1}, cubegroup.UsageError, "time-out"),
        ({"trace": True}, TypeError, "'trace' must be the path"),
    ],
)
def test_a_bad_option_is_refused_at_once(kernels, options, error, text):
    with pytest.raises(error, match=text):
        kernels.with_options(**options)
