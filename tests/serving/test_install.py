"""install.py, with the real pip and stand-ins for torch on two indexes that are served here."""

import os
import re
import subprocess
import sys
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pip
import pytest

import install

LOCKED = dict(re.findall(r"^(\S+)==(\S+)", install.LOCK.read_text(), re.M))
CPU_BUILD = {"torch": LOCKED["torch"] + "+cpu"}
CUDA_BUILD = {name: LOCKED[name] for name in ("torch", "nvidia-cublas")}


def publish(index, name, version, *requires):
    stem = f"{name.replace('-', '_')}-{version}"
    (index / name).mkdir(parents=True, exist_ok=True)
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}", *requires]
    with zipfile.ZipFile(index / name / f"{stem}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{stem}.dist-info/METADATA", "\nRequires-Dist: ".join(metadata))
        wheel.writestr(f"{stem}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr(f"{stem}.dist-info/RECORD", "")


@pytest.fixture
def indexes(tmp_path):
    publish(tmp_path / "main", "torch", LOCKED["torch"], "nvidia-cublas")
    for version in (LOCKED["nvidia-cublas"], "99"):
        publish(tmp_path / "main", "nvidia-cublas", version)
    publish(tmp_path / "cpu", "torch", CPU_BUILD["torch"])
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds of torch")
@pytest.mark.parametrize(
    ("card", "variables", "expected"),
    [
        pytest.param("", {}, CPU_BUILD, id="no card"),
        pytest.param("6.1, 580.95.05", {}, CPU_BUILD, id="old card"),
        pytest.param("8.6, 580.95.05", {"PIP_EXTRA_INDEX_URL": "{}/cpu"}, CUDA_BUILD, id="card"),
        pytest.param("", {"PIP_EXTRA_INDEX_URL": "{}/cpu", "TORCH_INDEX": "{}/no"}, CPU_BUILD, id="offered"),
        pytest.param("", {"TORCH_INDEX": "{}/no"}, CUDA_BUILD, id="not to be had"),
        pytest.param("", {"TORCH_INDEX": "{}/no", "TORCH": "cpu"}, {}, id="insisted on"),
    ],
)
def test_the_build_of_torch_fits_the_machine(card, variables, expected, indexes, tmp_path):
    venv.create(tmp_path / "venv", symlinks=True)
    packages = tmp_path / f"venv/lib/python{install.PYTHON}/site-packages"
    # Installing pip would take longer than the rest.
    (packages / "pip").symlink_to(Path(pip.__file__).parent)
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\necho {card}")
    (tmp_path / "nvidia-smi").chmod(0o755)
    variables = {"PIP_INDEX_URL": "{}/main", "TORCH_INDEX": "{}/cpu"} | variables
    environment = {name: value.format(indexes) for name, value in variables.items()}
    environment |= {"PATH": str(tmp_path), "PIP_CONFIG_FILE": os.devnull, "PIP_NO_CACHE_DIR": "1"}

    ended = subprocess.run([sys.executable, install.__file__, tmp_path / "venv", "torch"], env=environment)

    found = (path.stem.split("-") for path in packages.glob("*.dist-info"))
    assert {name.replace("_", "-"): version for name, version in found} == expected
    assert ended.returncode == (0 if expected else 1)


@pytest.mark.parametrize(
    ("system", "version", "machine", "is_supported"),
    [
        ("glibc", "2.28", "aarch64", True),
        ("glibc", "2.9", "x86_64", False),
        ("glibc", "2.36", "armv7l", False),
        ("", "", "x86_64", False),
        ("macOS", "26.1", "arm64", True),
        ("macOS", "14.7", "arm64", False),
        ("macOS", "15.1", "x86_64", False),
    ],
)
def test_only_platforms_with_wheels_are_accepted(system, version, machine, is_supported, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin" if system == "macOS" else "linux")
    monkeypatch.setattr("platform.libc_ver", lambda: (system, version))
    monkeypatch.setattr("platform.mac_ver", lambda: (version,))
    monkeypatch.setattr("platform.machine", lambda: machine)

    if is_supported:
        install.check_platform()
    else:
        with pytest.raises(SystemExit, match=f"this Python runs on .*{version}, {machine}"):
            install.check_platform()


def test_another_python_is_refused_before_anything_is_made(monkeypatch, tmp_path):
    monkeypatch.setattr(install, "PYTHON", "3.14")
    monkeypatch.setattr("sys.argv", ["install.py", str(tmp_path / "venv")])

    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.13, not 3\.14"):
        install.main()

    assert not (tmp_path / "venv").exists()
