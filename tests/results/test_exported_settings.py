"""A study's exported answers carry what its results depend on."""

import io

import numpy as np
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from compute.errors import UserError
from compute.report.download import report_files
from compute.testing.simulated_answers import RatingDesign, VoteDesign
from studies.models import Study
from studies.services.results.analysis import study_analysis
from studies.services.results.export import export_file
from studies.services.results.files import analyse_files
from studies.testing.stored import on_three_criteria, pairwise_study, rating_study
from tests.results.analysed import assert_exports_give_the_results
from tests.results.tables import reading

pytestmark = pytest.mark.django_db
RATINGS = RatingDesign(methods=3, stories=4, raters=4, raters_per_video=4, step=0.5)
VOTES = VoteDesign(items=4, raters=5, raters_per_pair=5, step=1)


def rated():
    return rating_study(on_three_criteria(RATINGS, np.random.default_rng(0)))


def voted(**changes):
    study = pairwise_study(VOTES.draw(np.random.default_rng(0)))
    study.criteria.update(lower_is_better=True)
    Study.objects.update(**changes)
    return Study.objects.get()


def exported(study):
    return pd.read_csv(io.BytesIO(export_file(study, "answers.csv")))


def test_votes_on_a_fault(tmp_path):
    assert_exports_give_the_results(voted(), tmp_path)


def test_planned_comparisons_and_a_stopping_rule(tmp_path):
    study = voted(our_method="m0001", pairs="baselines", stopping="save")
    study.looks.create(number=1, answers=20, ended=[["m0000", "m0001"]])
    assert_exports_give_the_results(study, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("change", [{"lower_is_better": True, "name": "=blur\u00a0é"}, {"high": 7}])
def test_ratings_on_a_fault_or_on_several_scales(change, tmp_path):
    study = rated()
    study.criteria.filter(name="coherence").update(**change)
    own = study_analysis(study)
    raw = report_files(own)["raw/answers.csv"].decode()
    again = analyse_files(reading(raw).certain_answers(), None)
    assert again["means"]["mean"].tolist() == own["means"]["mean"].tolist()
    assert again.methods == own.methods
    assert bool(again.average) == ("high" not in change)


def test_a_plain_study_exports_no_settings():
    assert list(exported(rated())) == ["rater", "item", "method", "criterion", "score"]


def test_settings_outlast_the_removal_of_a_rater_and_can_be_ignored():
    study = voted(our_method="m0001")
    rows = exported(study)
    text = rows[rows["rater"] != rows["rater"][0]].to_csv(index=False)
    kept = analyse_files(reading(text).certain_answers(), None)
    ignored = analyse_files(reading(text, column=["ignore=analysis_settings"]).certain_answers(), None)
    assert (kept.ours, ignored.ours) == ("m0001", "")
    assert kept.methods == ignored.methods[::-1]
    assert analyse_files(reading(text).certain_answers(), None, ours="m0002").ours == "m0002"


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["", ""], "is empty"),
        (["{}", '{"ours": "m0001"}'], "several studies"),
        (['{"plan": 3}', ""], "does not hold"),
        (["[" * 5000, ""], "does not hold"),
    ],
)
def test_lost_or_mixed_settings_are_refused(cells, fault):
    rows = pd.DataFrame({"a": "m1", "b": "m2", "winner": "m1", "analysis_settings": cells})
    with pytest.raises(UserError, match=f"“analysis_settings” .*{fault}.*ignore"):
        reading(rows.to_csv(index=False)).certain_answers()


@pytest.mark.slow
def test_the_page_keeps_the_settings_among_its_roles(admin_client):
    file = SimpleUploadedFile("answers.csv", export_file(voted(), "answers.csv"))
    page = admin_client.post(reverse("analyze"), {"file": file, "results": "true"}).text
    assert '<option value="settings" selected>' in page
    assert "the method that was not chosen wins" in page
