"""Python stays in charge of its process."""

import concurrent.futures
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading

import numpy as np
import pytest
from support import children_of, eventually, names_in_session

import cubegroup


@pytest.fixture
def python(kernels, tmp_path):
    """Starts a script that has `kernels`, in a session of its own."""
    (tmp_path / "kernels.pickle").write_bytes(pickle.dumps(kernels))
    started = []

    def start(script, *command):
        head = "import pickle, cubegroup, numpy as np\nkernels = pickle.load(open('kernels.pickle', 'rb'))\n"
        (tmp_path / "test_script.py").write_text(head + textwrap.dedent(script))
        process = subprocess.Popen(
            [sys.executable, *command, "test_script.py"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def incremented(kernels, number):
    values = np.full(8, number, np.int32)
    for _ in range(20):
        kernels.increment[1](values, values, 8)
    return int(values[7])


def test_pytest_passes_with_an_expected_fault_and_xdist(python):
    pytest.importorskip("xdist")
    script = """
        import pytest

        @pytest.mark.parametrize("repeat", range(2))
        def test_fault(repeat):
            with pytest.raises(cubegroup.KernelFault):
                kernels.crash[1](None)
    """
    process = python(script, "-m", "pytest", "-n2")
    assert "2 passed" in process.communicate(timeout=300)[0]
    assert process.returncode == 0


@pytest.mark.parametrize("status", [0, 7])
def test_the_exit_status_is_pythons(python, status):
    script = f"""
        try:
            kernels.crash[1](None)
        except cubegroup.KernelFault:
            raise SystemExit({status})
    """
    process = python(script)
    assert process.wait(300) == status
    eventually(lambda: not names_in_session(process.pid))


@pytest.mark.parametrize(("send", "in_thread"), [(os.kill, False), (os.killpg, False), (os.killpg, True)])
def test_ctrl_c_ends_a_launch_and_the_next_works(python, send, in_thread):
    script = f"""
        import concurrent.futures, signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        values = kernels.to_gm(np.array([0, 41], np.int32))
        try:
            with concurrent.futures.ThreadPoolExecutor() as pool:
                launch = kernels.spin[1]
                pool.submit(launch, values).result() if {in_thread} else launch(values)
        except KeyboardInterrupt:
            kernels.increment[1](values, values, 2)
            print(values)
    """
    process = python(script)
    assert process.stdout.readline() == "spinning\n"
    send(process.pid, signal.SIGINT)
    assert process.communicate(timeout=120)[0] == "[ 1 42]\n"
    assert process.returncode == 0


@pytest.mark.parametrize("busy", [False, True])
def test_no_process_outlives_python(python, busy):
    script = f"""
        import time
        kernels.spin[2](np.array([not {busy}], np.int32))
        time.sleep(600)
    """
    process = python(script)
    eventually(lambda: "aiv1" in names_in_session(process.pid))
    process.kill()
    eventually(lambda: not names_in_session(process.pid))


def test_no_compiler_or_file_outlives_python(python, tmp_path, own_cache):
    os.mkfifo(tmp_path / "endless.h")
    (tmp_path / "endless.asc").write_text('#include "endless.h"\n')
    process = python("cubegroup.compile('endless.asc')")
    eventually(lambda: len(names_in_session(process.pid)) >= 4 and any(own_cache.glob("*/cubegroup-*")))
    process.kill()
    eventually(lambda: not names_in_session(process.pid))
    assert [path.suffix for path in own_cache.iterdir()] == [".lock"]


def test_threads_share_kernels(kernels):
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        assert list(pool.map(incremented, [kernels] * 8, range(8))) == list(range(20, 28))


def test_a_worker_outlives_the_thread_that_started_it(kernels):
    before = children_of(os.getpid())
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        own = pool.submit(kernels.with_options).result()
    (worker,) = children_of(os.getpid()) - before
    assert incremented(own, 0) == 20
    assert children_of(os.getpid()) - before == {worker}

    os.kill(worker, signal.SIGKILL)
    eventually(lambda: worker not in children_of(os.getpid()))
    assert incremented(own, 0) == 20


def test_a_worker_ends_with_the_last_reference(kernels):
    before = children_of(os.getpid())
    launch = kernels.with_options().say[1]
    launch(0)
    assert children_of(os.getpid()) - before
    del launch
    assert not children_of(os.getpid()) - before


def test_multiprocessing_sends_kernels_and_faults(kernels):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(incremented, (kernels, 1)) == 21
        with pytest.raises(cubegroup.KernelFault) as caught:
            pool.apply(kernels.crash[1], (None,))
    assert caught.value.rule == "core-crashed"


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_fork_in_the_middle_of_a_launch(kernels):
    flag = kernels.zeros(1, np.int32)
    spinner = threading.Thread(target=kernels.spin[1], args=(flag,))
    spinner.start()
    try:
        eventually(kernels._device._state.lock.locked)
        child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(incremented(kernels, 3)))
        child.start()
        child.join(120)
    finally:
        flag[0] = 1
        spinner.join()
    assert child.exitcode == 23
