import os
from pathlib import Path

import pytest

from benchmarks.__main__ import main

SCRIPTS = {
    "broken": 'figure("Before the fault", 1); raise SystemExit(3)',
    "good": 'held = b"x" * 300 * 2**20; versus("Cut", 2, "Other", 5, "s", at_least=2)',
    "silent": "pass",
    "slow": 'figure("Page", 1234.5, "ms", at_most=200)',
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    (folder := tmp_path / "made_up").mkdir()
    (folder / "helper.py").write_text("")
    for name, body in SCRIPTS.items():
        script = f'from benchmarks.support.reporting import figure, versus\nif __name__ == "__main__": {body}'
        (folder / f"{name}.py").write_text(script)
    return folder


def table(capfd):
    lines = [line for line in capfd.readouterr().out.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def test_a_failure_or_a_miss_is_shown_and_stops_no_other(folder, capfd):
    assert main(folder, []) == 1
    assert [row[:6] for row in table(capfd)] == [
        ["`broken`", "Before the fault", "1", "", "", ""],
        ["", "FAILED: exit status 3", "", "", "", ""],
        ["`good`", "Cut", "2 s", "Other: 5 s", "2.5x", "at least 2x: met"],
        ["`silent`", "FAILED: it reported nothing", "", "", "", ""],
        ["`slow`", "Page", "1,234 ms", "", "", "at most 200 ms: MISSED"],
    ]


def test_named_benchmarks_run_alone_with_their_memory(folder, capfd):
    assert main(folder, ["good"]) == 0
    (row,) = table(capfd)
    assert int(row[-1].removesuffix(" MB").replace(",", "")) >= 300
    with pytest.raises(SystemExit):
        main(folder, ["helper"])
    assert "There is no benchmark helper" in capfd.readouterr().err
