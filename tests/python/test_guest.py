"""The C++ library, loaded straight into a process that is not its own."""

import subprocess
import sys
from pathlib import Path

import pytest

from cubegroup._process import command_path


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("guest") / "libguest.so"
    source = Path(__file__).with_name("guest.asc")
    subprocess.run([command_path("cubegroup-c++"), "-O0", "-shared", "-fPIC", source, "-o", path], check=True)
    return path


def run(script, library):
    return subprocess.run([sys.executable, "-c", script, library], capture_output=True, timeout=300, check=False)


@pytest.mark.parametrize("mode", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_faults_leave_the_exit_status_alone(library, mode):
    script = f"""
import ctypes, sys
guest = ctypes.CDLL(sys.argv[1], ctypes.{mode})
print(guest.FaultOnStream(), guest.FaultOnCpu())
"""
    outcome = run(script, library)
    assert (outcome.stdout, outcome.returncode) == (b"1 1\n", 0)
    assert outcome.stderr.count(b"[core-crashed]") == 2


def test_a_program_that_links_the_same_library_exits_1(library, tmp_path):
    (tmp_path / "main.cpp").write_text('extern "C" int FaultOnStream(); int main() { FaultOnStream(); }')
    subprocess.run(["c++", tmp_path / "main.cpp", library, "-o", tmp_path / "main"], check=True)
    assert subprocess.run([tmp_path / "main"], timeout=300, check=False).returncode == 1


def test_launches_go_on_while_numpy_multiplies(library):
    script = """
import ctypes, sys, threading, numpy as np
guest, begun, ended = ctypes.CDLL(sys.argv[1]), threading.Event(), threading.Event()
def multiply():
    matrix = np.ones((400, 400))
    while not ended.is_set():
        matrix @ matrix
        begun.set()
threading.Thread(target=multiply).start()
begun.wait()
for _ in range(5):
    guest.LaunchOnNewDevice()
ended.set()
"""
    assert run(script, library).returncode == 0
