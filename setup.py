"""Builds the C++ library and its commands with CMake, and puts them inside the Python package.

CMAKE_ARGS adds options for CMake. CUBEGROUP_BUILD_DIR names a folder that is configured already, to build in.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # Before setuptools 70.1.
    from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).absolute().parent
OWN_FOLDER = "build-wheel"


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def build_native() -> Path:
    folder = Path(os.environ.get("CUBEGROUP_BUILD_DIR") or ROOT / OWN_FOLDER)
    if "CUBEGROUP_BUILD_DIR" not in os.environ:
        options = ["-DCUBEGROUP_BUILD_TESTS=OFF", "-DCUBEGROUP_BUILD_BENCH=OFF", "-DCMAKE_INSTALL_LIBDIR=lib"]
        cmake("-S", ROOT, "-B", folder, *options, *shlex.split(os.environ.get("CMAKE_ARGS", "")))
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
    cmake("--build", folder, "--target", "cubegroup-commands", "--parallel", jobs)
    return folder


def left_out(folder: str, names: list[str]) -> list[str]:
    """A wheel holds no links. A library's are copied, and the toolkit folder goes without its own."""
    if "toolkit" in Path(folder).parts:
        return [name for name in names if Path(folder, name).is_symlink()]
    return [name for name in names if re.fullmatch(r"share|python|cmake|pkgconfig|lib.*\.so(\.\d+){3}", name)]


class BuildPackage(build_py):
    def run(self) -> None:
        if self.editable_mode:
            raise SystemExit("cubegroup has no editable install: build it with CMake, and put build/python on the path")
        super().run()
        package = Path(self.build_lib, "cubegroup")
        shutil.rmtree(package / "native", ignore_errors=True)
        with tempfile.TemporaryDirectory() as prefix:
            cmake("--install", build_native(), "--prefix", prefix)
            shutil.copytree(prefix, package / "native", ignore=left_out)
        (package / "commands.txt").write_text("native/bin\n")


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r"project\(cubegroup VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    packages=["cubegroup"],
    package_dir={"cubegroup": "python/cubegroup"},
    package_data={"cubegroup": ["py.typed"]},
    distclass=PlatformDistribution,
    cmdclass={"build_py": BuildPackage, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": f"{OWN_FOLDER}/setuptools"}},  # build/ is CMake's.
)
