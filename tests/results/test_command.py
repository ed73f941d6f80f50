import json
import os
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import call_command

from compute.errors import UserError
from compute.testing.simulated_answers import RatingDesign, VoteDesign

# Everything that LaTeX, matplotlib or a spreadsheet would take for a command.
AWKWARD = {"m0000": r"[50% & $x_1^2$ #{~}\input]", "m0001": "=Łódź 東京 Москва 🎬", "m0002": "*<b>|-"}
FIELDS = {
    "means": {"method", "criterion", "n", "mean", "ci_low", "ci_high"},
    "icc": {"criterion", "form", "value", "ci_low", "ci_high"},
    "paired": {"criterion", "a", "b", "unit", "n", "t", "p_t", "w", "p_wilcoxon"},
    "bradley_terry": {"method", "group", "score", "ci_low", "ci_high"},
    "raters": {"rater", "bias", "inconsistency", "flagged"},
}
DESIGNS = {"rating": RatingDesign(methods=3, stories=15, step=0.5), "pairwise": VoteDesign(items=5, step=0.5)}


@pytest.fixture(scope="module", params=DESIGNS)
def report(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    rows = DESIGNS[request.param].draw(np.random.default_rng(0)).replace(AWKWARD)
    rows.to_csv(folder / "people.csv", index=False)
    rows[rows["rater"] == "r0000"].to_csv(folder / "judge.csv", index=False)
    options = ("--judge", folder / "judge.csv", "--out", folder / "out", "--json")
    return json.loads(call_command("analyze", folder / "people.csv", *options)), folder / "out"


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("video,Ann,Bo,Cy\nx,1,2,1\ny,4,4,5\nz,3,2,55\n")
    return path


@pytest.mark.slow
def test_the_json_has_the_promised_fields(report):
    result, _ = report
    filled = {"rating": {"means", "icc", "paired", "raters"}, "pairwise": {"bradley_terry", "raters"}}
    assert {name for name in FIELDS if result[name]} == filled[result["kind"]]
    assert all(fields <= set(row) for name, fields in FIELDS.items() for row in result[name])


def test_the_folder_holds_figures_raw_data_and_methods(report):
    result, folder = report
    figures = list(folder.glob("figures/*.svg"))
    assert len(figures) == {"rating": 1, "pairwise": 3}[result["kind"]]
    for figure in figures:
        assert ElementTree.parse(figure).getroot().tag.endswith("svg")
        assert figure.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert f"NumPy {np.__version__}" in (folder / "methods.txt").read_text()
    again = json.loads(call_command("analyze", folder / "raw/answers.csv", "--json"))
    assert again["comparisons"] == result["comparisons"]


def test_the_latex_compiles_whatever_the_names(report):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on PATH, with the booktabs package")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    run = subprocess.run(command, cwd=report[1], capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout


def test_a_stray_score_is_pointed_out_and_a_stated_scale_leaves_it_out(small):
    assert "far from the rest, such as 55" in call_command("analyze", small)
    assert "From 8 ratings by 3 raters" in call_command("analyze", small, "--scale", "1", "5")


def test_a_lower_score_can_be_better(tmp_path):
    (path := tmp_path / "errors.csv").write_text("item,method,score\nx,m1,1\ny,m1,2\nx,m2,4\ny,m2,5\n")
    assert json.loads(call_command("analyze", path, "--json"))["baseline"] == "m1"
    assert json.loads(call_command("analyze", path, "--json", "--lower-is-better", "*"))["baseline"] == "m2"


def test_a_rater_can_be_excluded(small):
    assert "From 6 ratings by 2 raters" in call_command("analyze", small, "--exclude", "Cy")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--exclude", "Di"], "no rater called Di"),
        (["--lower-is-better", "blur"], "no criterion called blur"),
        (["--scale", "5", "1"], "lowest score and then the highest"),
        (["--scale", "70", "80"], "No score lies on the stated scale"),
        (["--judge", "absent.csv"], "absent.csv cannot be read"),
    ],
)
def test_a_mistake_gets_a_sentence(small, options, message):
    with pytest.raises(UserError, match=message):
        call_command("analyze", small, *options)


def test_the_report_never_replaces_its_input(small, tmp_path):
    (tmp_path / "raw").mkdir()
    original = small.rename(tmp_path / "raw/answers.csv")
    with pytest.raises(UserError, match="would replace its own input"):
        call_command("analyze", original, "--out", tmp_path)
    assert original.read_text().startswith("video,Ann")


@pytest.mark.slow
def test_the_real_command_prints_one_json_object_and_nothing_else(small):
    command = [sys.executable, "-m", "storyapp.project.command", "analyze", small, "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(run.stdout)["n"] == 9
    assert run.stderr == ""


@pytest.mark.slow
def test_a_refusal_prints_a_command_that_a_shell_runs_in_an_ascii_locale(tmp_path):
    path = tmp_path / "Ann's $café.csv"
    rows = [f"r{n},t{n % 3},m1,m2,m{1 + n % 2}" for n in range(12)]
    path.write_text("\n".join(["rater,thème `x` 'y' $HOME,a,b,winner", *rows]), encoding="utf-8")
    program = shlex.join([sys.executable, "-m", "storyapp.project.command"])
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}

    def run(command):
        line = command.replace("storyreel", program, 1)
        return subprocess.run(line, shell=True, env=ascii_locale, capture_output=True, encoding="utf-8")

    refusal = run(shlex.join(["storyreel", "analyze", str(path), "--baseline", "m2"]))
    assert (refusal.returncode, refusal.stdout) == (1, "")
    assert "The columns are “rater”, “thème" in refusal.stderr
    command = refusal.stderr.splitlines()[-1]
    assert "--baseline=m2" in command
    first_paragraph = " ".join(run(command).stdout.split("\n\n")[0].split())
    assert "“thème `x` 'y' $HOME” as item" in first_paragraph


def test_a_wide_table_of_models_is_refused_with_the_option_to_give(tmp_path):
    (path := tmp_path / "wide.csv").write_text("video,Sora,Pika\nx,4,5\ny,3,3\n")
    with pytest.raises(
        UserError, match=r"(?s)“Sora”, “Pika” may name raters.*--across says.*--across method"
    ):
        call_command("analyze", path)
