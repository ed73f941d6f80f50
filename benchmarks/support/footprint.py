"""The download and the peak memory from footage to a film, for benchmarks.first_stories."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from benchmarks.support.commands import IDEATE, STORYREEL
from benchmarks.support.process_memory import Memory, peak_memory
from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder

GIGABYTE = 1e9


def report_footprint() -> None:
    with tempfile.TemporaryDirectory() as folder:
        footage = mixed_footage(Path(folder))
        for work in (by_command, by_server):
            from_empty_folders(work, footage)


def mixed_footage(folder: Path) -> Path:
    data = footage_folder("album").parents[1]
    shutil.copytree(data / "events" / "rome-day-walk", folder / "photos", copy_function=shutil.copyfile)
    for path in [*sorted(footage_folder("album").iterdir())[:12], *(data / "speech").glob("*.mp4")]:
        shutil.copyfile(path, folder / path.name)
    return folder


def by_command(footage: Path, scratch: Path, environment: dict[str, str]) -> None:
    command = [*IDEATE, str(footage), f"--out={scratch / 'films'}"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        memory = peak_memory(process.pid, lambda: process.poll() is not None)
    assert process.returncode == 0
    assert any((scratch / "models").glob("*whisper*")), "No story had speech."
    assert any((scratch / "films").glob("*.mp4")), "No film was made."
    report_weight("`ideate --out`", scratch, memory, most_memory=3)


def by_server(footage: Path, scratch: Path, environment: dict[str, str]) -> None:
    token = subprocess.check_output([*STORYREEL, "token", "create"], env=environment, text=True).strip()
    command = [*STORYREEL, "serve", str(footage), "--port=0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            client = Client(server.stdout.readline().split()[-1], token)
            report_weight("`serve FOLDER`", scratch, during(client.wait_for_film, server.pid), most_memory=3)
            report_weight("Then a search and a story's flow", scratch, during(client.look_around, server.pid))
        finally:
            server.terminate()


def during(work: Callable[[], None], pid: int) -> Memory:
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        memory = peak_memory(pid, running.done)
    running.result()
    return memory


@dataclass
class Client:
    address: str
    token: str

    def wait_for_film(self) -> None:
        """And for the speech that is transcribed after it."""
        self._wait_for_jobs()
        assert self._best_story()["video"], "No film was made."

    def look_around(self) -> None:
        """This loads the models of the third lane."""
        self._call("collections/1/clips/?search=an+old+church")
        self._call(f"stories/{self._best_story()['id']}/flow/", "POST")
        self._wait_for_jobs()

    def _best_story(self) -> dict[str, Any]:
        return self._call("collections/1/stories/")["results"][0]

    def _wait_for_jobs(self) -> None:
        while (states := {job["state"] for job in self._call("jobs/")["results"]}) != {"done"}:
            assert "failed" not in states, "A job failed."
            time.sleep(1)

    def _call(self, path: str, method: str = "GET") -> Any:
        address, headers = urljoin(self.address, f"/api/{path}"), {"Authorization": f"Bearer {self.token}"}
        try:
            return json.load(urlopen(Request(address, method=method, headers=headers)))
        except HTTPError as error:
            if error.code != 503:
                raise
            return self._call(path, method)


def from_empty_folders(work: Callable[[Path, Path, dict[str, str]], None], footage: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        places = {"STORYREEL_HOME": f"{folder}/home", "HF_HUB_CACHE": f"{folder}/models"}
        work(footage, Path(folder), os.environ | places)


def report_weight(name: str, scratch: Path, memory: Memory, most_memory: float | None = None) -> None:
    files = [path for path in (scratch / "models").rglob("*") if path.is_file() and not path.is_symlink()]
    figure(
        f"{name}: models downloaded", sum(path.stat().st_size for path in files) / GIGABYTE, "GB", at_most=1.5
    )
    figure("Peak memory (PSS)", memory.proportional / GIGABYTE, "GB", at_most=most_memory)
    figure("The same, with shared pages counted in each process (RSS)", memory.resident / GIGABYTE, "GB")
