import os
import re
import subprocess
import sys
from itertools import takewhile

import pytest

COMMAND = [sys.executable, "-m", "storyapp.project.command"]


class Server:
    """The real `storyreel serve`, with its workers, on a free port."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", *arguments], stdout=subprocess.PIPE, text=True
        )
        greeting = "".join(takewhile(lambda line: "Ctrl-C" not in line, self.process.stdout))
        self.address = re.search(r"running at (\S+)", greeting)[1]
        self.username, self.password = re.findall(r"(?:Username|Password): (.+)", greeting)

    def wait_until_gone(self):
        """The workers share the server's output, so it ends only when the last of them has."""
        self.process.communicate(timeout=30)
        return self.process.returncode


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("STORYREEL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def storyreel(home):
    def run(*arguments):
        return subprocess.run(
            [*COMMAND, *map(os.fspath, arguments)], capture_output=True, text=True, timeout=120
        )

    return run


@pytest.fixture
def serve(home):
    servers = []

    def start(*arguments):
        servers.append(Server(*arguments))
        return servers[-1]

    yield start
    for server in servers:
        server.process.terminate()
        server.process.wait()
