#!/usr/bin/env python3
"""Installs Storyreel's locked versions into a virtual environment, with the build of torch that fits.

Pythons that it refuses must be able to run it that far, so it keeps to the syntax of Python 3.6.
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
LOCK = CHECKOUT / "requirements.lock"
PYTHONS = ("3.11", "3.12", "3.13")
PYTHON = "{}.{}".format(*sys.version_info)
# The oldest systems for which every locked package has a wheel.
GLIBC, MACOS = "2.28", "15.0"
# What the locked CUDA packages need.
COMPUTE_CAPABILITY, DRIVER = "7.5", "580"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"


def is_at_least(version: str, oldest: str) -> bool:
    found, wanted = ([int(number) for number in re.findall(r"\d+", text)] for text in (version, oldest))
    return found >= wanted


def check_python() -> None:
    kind = (
        "free-threaded" if sysconfig.get_config_var("Py_GIL_DISABLED") else platform.python_implementation()
    )
    if kind != "CPython" or PYTHON not in PYTHONS:
        sys.exit(
            f"Storyreel needs Python {PYTHONS[0]} to {PYTHONS[-1]}, not {PYTHON} ({kind}): "
            f"name another, as in `make run PYTHON=python{PYTHONS[-1]}`."
        )
    if not find_spec("ensurepip"):
        sys.exit("This Python cannot make a virtual environment: on Debian or Ubuntu, install python3-venv.")


def check_platform() -> None:
    machine = platform.machine()
    system, version = ("macOS", platform.mac_ver()[0]) if sys.platform == "darwin" else platform.libc_ver()
    oldest = {("glibc", "x86_64"): GLIBC, ("glibc", "aarch64"): GLIBC, ("macOS", "arm64"): MACOS}
    if (system, machine) not in oldest or not is_at_least(version, oldest[system, machine]):
        found = f"{system} {version}" if system else platform.system()
        sys.exit(
            f"Storyreel needs Linux with glibc {GLIBC} or later on x86-64 or ARM64, or macOS {MACOS} or "
            f"later on Apple Silicon, and this Python runs on {found}, {machine}."
        )


def has_usable_card() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    query = ["nvidia-smi", "--query-gpu=compute_cap,driver_version", "--format=csv,noheader"]
    cards = re.findall(
        r"^([\d.]+), ([\d.]+)$", subprocess.run(query, capture_output=True, text=True).stdout, re.M
    )
    return any(
        is_at_least(card, COMPUTE_CAPABILITY) and is_at_least(driver, DRIVER) for card, driver in cards
    )


def choose_torch(pip: list, version: str) -> list:
    """Installs the CPU build where it fits. Returns what must be asked for besides Storyreel."""
    build = os.environ.get("TORCH", "")
    if build not in ("", "cpu", "cuda"):
        sys.exit(f"TORCH is cpu or cuda, not {build}.")
    if sys.platform == "darwin":
        return []
    if build == "cuda" or (not build and has_usable_card()):
        # With ==, a CPU build that is installed or offered would match too.
        return [f"torch==={version}"]
    cpu_build = [*pip, "--no-deps", f"torch=={version}+cpu"]
    print(f"Installing the CPU build of torch {version}.", flush=True)
    if subprocess.run(cpu_build, capture_output=True).returncode == 0:
        return []
    index = os.environ.get("TORCH_INDEX") or CPU_INDEX
    if (
        subprocess.run([*cpu_build, "--index-url", index, "--retries", "1", "--timeout", "20"]).returncode
        == 0
    ):
        return []
    failure = f"The CPU build of torch could not be installed from {index}"
    if build == "cpu":
        sys.exit(f"{failure}: name a mirror of that index in TORCH_INDEX.")
    print(f"{failure}, so the CUDA build takes its place. It is 2.5 GB more, and needs no GPU.", flush=True)
    return []


def create_environment(folder: Path) -> None:
    """An environment of this Python is kept, and one of another is replaced."""
    if (
        not (folder / f"lib/python{PYTHON}/site-packages/pip").exists()
        or not (folder / "bin/python").exists()
    ):
        venv.create(folder, with_pip=True, symlinks=True, clear=(folder / "pyvenv.cfg").exists())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="the virtual environment, made if it is missing")
    parser.add_argument("package", nargs=argparse.REMAINDER, help="what pip installs (this checkout)")
    arguments = parser.parse_args()
    check_python()
    check_platform()
    create_environment(arguments.folder)
    pip = [str(arguments.folder / "bin/python"), "-m", "pip", "install", "--only-binary=:all:"]
    torch = choose_torch(pip, re.findall(r"^torch==(\S+)", LOCK.read_text(), re.M)[0])
    package = arguments.package or [str(CHECKOUT)]
    sys.exit(subprocess.run([*pip, "--constraint", str(LOCK), *torch, *package]).returncode)


if __name__ == "__main__":
    main()
