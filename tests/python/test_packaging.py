"""The package works from an installed copy that has been moved, and from a wheel."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import cubegroup

BUILD = Path(cubegroup.__file__).parents[2]
SCRIPT = """
import cubegroup, numpy as np
out = np.zeros(1, np.int32)
cubegroup.compile("one.asc", check=True, disabled_rules="uncleaned-write").one[1](out)
print(out, cubegroup.__file__)
"""

pytestmark = pytest.mark.skipif(not (BUILD / "python-to-install").exists(), reason="it needs a build that can install")


def check_copy_in(folder, tmp_path):
    (tmp_path / "one.asc").write_text("__global__ __vector__ void one(int* out) { *out = 1; }\n")
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, text=True)
    assert output == f"[1] {folder}/cubegroup/__init__.py\n"


@pytest.mark.usefixtures("own_cache")
def test_an_installed_copy(tmp_path):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path / "first"], check=True)
    moved = (tmp_path / "first").rename(tmp_path / "moved here")
    (pointer,) = moved.rglob("commands.txt")
    check_copy_in(pointer.parents[1], tmp_path)


@pytest.mark.usefixtures("own_cache")
def test_pip(tmp_path):
    pytest.importorskip("pip")
    source = tmp_path / "source"
    shutil.copytree(ROOT / "python", source / "python")
    for name in ("CMakeLists.txt", "README.md", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", source],
        env={**os.environ, "CUBEGROUP_BUILD_DIR": str(BUILD)},
        check=True,
    )
    check_copy_in(tmp_path / "site", tmp_path)
