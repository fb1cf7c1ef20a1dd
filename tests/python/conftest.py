import os

import pytest
from support import SOURCE, UNOPTIMISED

import cubegroup


@pytest.fixture(scope="session")
def kernels():
    with cubegroup.compile(SOURCE, options=UNOPTIMISED, timeout=300) as compiled:
        yield compiled


@pytest.fixture(scope="session")
def checked():
    with cubegroup.compile(SOURCE, check=True, timeout=300) as compiled:
        yield compiled


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBEGROUP_CACHE", os.fspath(tmp_path / "cache"))
    return tmp_path / "cache"
