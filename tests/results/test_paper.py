"""The report as a paper's reviewer would read it."""

import io
import re
import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse

from compute import rubric
from compute.report.download import report_files, write_files
from compute.report.drawing.charts import figures
from compute.report.methods import methods_paragraph
from compute.report.report import tables
from compute.testing.simulated_answers import RatingDesign, VoteDesign
from studies.models import Ending, Stage, Study
from studies.services.results.analysis import study_analysis
from studies.testing.stored import pairwise_study, rating_study
from tests.results.analysed import analysed, analysis_of
from tests.results.test_page import page_text, results, upload

RATINGS = RatingDesign(
    methods=3, stories=8, raters=8, raters_per_video=8, shared_items=True, step=0.9, story=0.2
)
VOTES = VoteDesign(items=6, raters=8, raters_per_pair=8, step=1, ties=0.1)


def drawn(design):
    rows = design.draw(np.random.default_rng(0))
    return rows.assign(score=(rows["score"] - 1).round().clip(1, 5)) if "score" in rows else rows


def table_of(analysis, key):
    return next(table for table in tables(analysis) if table.key == key)


def test_the_chosen_method_is_first_the_best_bold_and_differences_starred():
    means = table_of(analysis_of(drawn(RATINGS), ours="m0001"), "means")
    assert [(method, score.endswith("*")) for method, score in means.rows] == [
        ("m0001", False),
        ("m0002", True),
        ("m0000", True),
    ]
    assert means.bold == {(1, 1)}


def test_a_test_that_is_turned_round_is_the_test_of_the_other_order():
    rows = drawn(RATINGS).query("method != 'm0002'")
    as_computed = table_of(analysis_of(rows.replace("m0001", "a")), "paired").rows[0]
    assert table_of(analysis_of(rows), "paired").rows == [["m0001", *as_computed[1:]]]


def test_a_criterion_on_which_lower_is_better_is_reversed_for_the_average():
    rows = drawn(RATINGS)
    both = pd.concat([rows, rows.assign(criterion="flicker", score=6 - rows["score"])])
    analysis = analysis_of(both, lower_is_better=frozenset(["flicker"]))
    means = analysis["means"].pivot(index="method", columns="criterion", values="mean")
    np.testing.assert_allclose(means["average"], means["quality"])
    assert table_of(analysis, "means").bold == {(0, 1), (0, 2), (0, 3)}
    assert "On flicker, a negative difference is an improvement" in table_of(analysis, "gains").caption
    alone = analysed(both.query("criterion == 'flicker'"), lower_is_better=frozenset(["flicker"]))
    assert re.match(r"m0002 was rated best \(lowest\) on flicker \S+ significantly ahead", alone["finding"])


def test_equal_weights_are_put_down_to_few_raters_where_all_rated_everything():
    rows = drawn(RATINGS)
    three = rows[rows["rater"].isin(rows["rater"].unique()[:3])]
    assert "too few raters for each video" in " ".join(analysis_of(three).warnings)


def test_being_chosen_for_a_fault_is_a_loss():
    plain, fault = (
        analysed(drawn(VOTES), ours="m0000", lower_is_better=frozenset(each)) for each in ([], [""])
    )
    assert fault["finding"].startswith("m0000 ranks first")
    assert sorted(fault["shares"]["wins"]) == sorted(plain["shares"]["losses"])
    assert fault["side_bias"].loc[0, "value"] == pytest.approx(plain["side_bias"].loc[0, "value"], abs=1e-5)


def test_the_methods_name_only_what_ran():
    paired = methods_paragraph(analysis_of(drawn(RATINGS)))
    assert "signed-rank" in paired
    assert not re.search(r"Welch|by rater|Bradley|repeated|Pearson|stor(y|ies)\b", paired)
    two = methods_paragraph(analysis_of(drawn(VOTES).query("a != 'm0002' != b and winner != 'tie'")))
    assert "Bradley and Terry, 1952" in two
    assert not re.search(r"Holm|Wilcoxon|\bties?\b|Graded|mean rank|ITU", two)


@pytest.fixture(scope="module")
def many_items():
    design = VoteDesign(methods=4, items=120, raters=30, raters_per_pair=2, step=0.4, ties=0.1)
    rng = np.random.default_rng(0)
    analysis = analysis_of(pd.concat(design.draw(rng).assign(criterion=name) for name in ("look", "motion")))
    return analysis, report_files(analysis)


@pytest.mark.slow
def test_figures_have_a_panel_for_each_criterion_no_title_and_a_size_that_items_do_not_change(many_items):
    analysis, files = many_items
    for panels in figures(analysis):
        svg = files[f"figures/{panels[0].key}.svg"].decode()
        assert {"look", "motion"} <= set(re.findall("<!-- (.*) -->", svg))
        assert panels[0].title not in svg
        assert float(re.search(r'height="([\d.]+)pt"', svg)[1]) < 3 * 72


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs pdflatex and bibtex on PATH")
def test_every_citation_resolves_in_the_report_and_through_bibtex(many_items, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    write_files(many_items[1], tmp_path, [])
    assert not re.search("undefined|Overfull", run("pdflatex", "-interaction=nonstopmode", "report"))
    own = r"\documentclass{article}\begin{document}\input{methods}\bibliographystyle{plain}"
    (tmp_path / "own.tex").write_text(own + r"\bibliography{references}\end{document}")
    run("pdflatex", "-interaction=nonstopmode", "own")
    assert "Warning" not in run("bibtex", "own")
    assert "Journal of Business \\& Economic" in re.sub(r"\s+", " ", (tmp_path / "own.bbl").read_text())


@pytest.mark.django_db
def test_a_studys_methods_account_for_everyone():
    study = pairwise_study(drawn(VOTES))
    Study.objects.update(simulated=False, recruitment="prolific", hourly_rate=9, allow_ties=True)
    study.criteria.update(question="Which looks 100% real?", answer_type="choice")
    study.participants.update(stage=Stage.FINISHED)
    changes = {
        "r0000": {"failed_checks": 2},
        "r0001": {"use_data": False},
        "r0002": {"failed_checks": 2, "failed_gold": 2, "use_data": True},
        "r0003": {"stage": Stage.SCREENED_OUT, "ended_as": Ending.UNPLAYABLE},
        "r0004": {"stage": Stage.TRIALS},
    }
    for name, values in changes.items():
        study.participants.filter(pseudonym=name).update(**values)
    text = methods_paragraph(study_analysis(Study.objects.get()))
    for part in (
        "We recruited 8 participants on Prolific",
        "Pay was set at 9.00 per hour",
        "18 videos from 3 methods",
        "“Which looks 100% real?” (story). They chose one of the two or stated no preference.",
        "counterbalanced",
        "2 attention checks",
        "We excluded 3 participants (1 who failed the attention checks, 1 who could not play the videos and "
        "1 after review by the researchers), leaving 5.",
        "we retained 1 participant whom",
        "1 participant who had not finished",
        "votes by 5 raters",
    ):
        assert part in text
    assert not re.search(r"stories|gold|sound check|comprehension|\[", text)
    Study.objects.update(currency="GBP")
    assert re.search(
        r"9.00 GBP per hour, or [\d.]+ GBP", methods_paragraph(study_analysis(Study.objects.get()))
    )


@pytest.mark.django_db
def test_category_ratings_are_named_and_counted():
    rows = drawn(RATINGS)
    study = rating_study(rows)
    study.criteria.update(anchors={str(score): text for score, text in rubric.ACR.anchors.items()})
    analysis = study_analysis(study)
    assert "(ACR) scale from 1 (“Bad”) to 5 (“Excellent”) (ITU-T, 2023)" in methods_paragraph(analysis)
    counts = analysis["distribution"].query("n > 0").set_index(["method", "score"])["n"]
    assert counts.to_dict() == rows.groupby(["method", "score"]).size().to_dict()


@pytest.mark.django_db
def test_a_slider_is_analysed_on_its_own_scale():
    rows = RATINGS.draw(np.random.default_rng(0))
    rows["score"] = (15 * rows["score"]).round().clip(0, 100)
    study = rating_study(rows)
    study.criteria.update(answer_type="slider", low=0, high=100)
    analysis = study_analysis(study)
    assert analysis["means"]["mean"].tolist() == pytest.approx(rows.groupby("method")["score"].mean())
    assert figures(analysis)[0][0].ticks == [0, 20, 40, 60, 80, 100]
    assert "a slider from 0 to 100" in methods_paragraph(analysis)


@pytest.mark.slow
@pytest.mark.django_db
def test_a_pairwise_study_takes_metrics_beside_its_judge(admin_client):
    votes = drawn(VOTES)
    study = pairwise_study(pd.concat(votes.assign(criterion=name) for name in ("look", "motion")))
    videos = pd.DataFrame(study.stimuli.values("item", "method"))
    upload(admin_client, study, votes.assign(rater="model", criterion="look"))
    upload(
        admin_client, study, videos.assign(rater="CLIPScore", score=videos["method"].str[-1].astype(int) / 7)
    )
    found = pd.DataFrame(results(admin_client, study)["correlations"]).query("level == 'method'")
    assert found[["judge", "criterion", "accuracy"]].to_numpy().tolist() == [
        ["model", "look", 1],
        ["CLIPScore", "look", 1],
        ["CLIPScore", "motion", 1],
    ]
    admin_client.post(reverse("study-judge", args=[study.pk]), {"remove": "CLIPScore"})
    assert "CLIPScore" not in page_text(admin_client, study)


@pytest.mark.slow
@pytest.mark.django_db
def test_the_download_has_the_judges_trust_table(admin_client):
    study = rating_study(drawn(RATINGS))
    rate = {"fault": "shuffle", "criterion": "quality", "stories": 8, "rate": 0.75, "beats_chance": False}
    run = study.judge_runs.create(
        judge="model", repeats=1, criteria=[], trust=[rate | {"ci_low": 0.35, "ci_high": 0.97}]
    )
    files = zipfile.ZipFile(io.BytesIO(admin_client.get(reverse("study-report", args=[study.pk])).content))
    assert r"Order shuffled & 8 & 75\%" in files.read(f"tables/model-trust-{run.pk}.tex").decode()
    assert f"tables/model-trust-{run.pk}" in files.read("report.tex").decode()
