import multiprocessing
import os
import shlex

import numpy as np
import pytest
from support import UNOPTIMISED

import cubegroup

# Without kernel_operator.h, it compiles quickly.
SMALL = '#include "value.h"\n__global__ __vector__ void get(int* out) { *out = VALUE + EXTRA; }\n'


@pytest.fixture
def project(tmp_path, own_cache, monkeypatch):
    """A source and its header, with a compiler that logs each link."""
    folder = tmp_path / "a $folder #算子"
    folder.mkdir()
    (folder / "small.asc").write_text(SMALL, encoding="utf-8-sig")
    (folder / "value.h").write_text("#define VALUE 10\n")
    compiler = tmp_path / "logging-c++"
    log = shlex.quote(str(folder / "links"))
    compiler.write_text(f'#!/bin/sh\ncase "$*" in *-shared*) echo >> {log};; esac\nexec c++ "$@"\n')
    compiler.chmod(0o755)
    monkeypatch.setenv("CUBEGROUP_CXX", str(compiler))
    return folder


def compile_small(project, extra=0):
    return cubegroup.compile(project / "small.asc", defines={"EXTRA": extra}, options=UNOPTIMISED)


def value_of(kernels):
    out = np.zeros(1, np.int32)
    kernels.get[1](out)
    return int(out[0])


def compile_and_run(project):
    return value_of(compile_small(project))


def builds(project):
    return (project / "links").read_text().count("\n")


def test_the_cache_serves_until_something_changes(project, own_cache):
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map(compile_and_run, [project] * 4, chunksize=1) == [10] * 4
    first = compile_small(project)
    assert builds(project) == 1

    header = project / "value.h"
    times = header.stat()
    header.write_text("#define VALUE 20\n")
    os.utime(header, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert compile_and_run(project) == 20
    assert value_of(compile_small(project, extra=3)) == 23
    assert value_of(first.with_options()) == 10
    assert builds(project) == 3

    for library in own_cache.glob("*.so"):
        library.unlink()
        library.write_bytes(b"damaged")
    assert compile_and_run(project) == 20


def test_a_compile_error_has_the_compilers_text(project, own_cache):
    with pytest.raises(cubegroup.CompileError, match=r"small.asc:2:\d+: error: .*missing") as caught:
        compile_small(project, extra="missing")
    assert str(own_cache) not in str(caught.value)
    assert [path.suffix for path in own_cache.iterdir() if path.name != "headers"] == [".lock"]
    with pytest.raises(FileNotFoundError, match=r"absent\.asc"):
        cubegroup.compile(project / "absent.asc")


def test_host_code_that_crashes_ends_only_the_worker(project):
    (project / "crash.cpp").write_text("int gValue = (__builtin_abort(), 0);\n")
    with pytest.raises(cubegroup.WorkerError, match="Abort"):
        cubegroup.compile([project / "small.asc", project / "crash.cpp"], defines={"EXTRA": 0}, options=UNOPTIMISED)
