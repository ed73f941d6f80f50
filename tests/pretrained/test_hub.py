import pytest

from compute.composition.features import DEFAULT_SEMANTIC_MODEL
from compute.errors import UserError
from compute.features.saliency import SUBJECT_MODEL
from compute.judging.local import APPEARANCE_MODEL, CONTENT_MODEL
from compute.language.local.backend import CAPTION_MODEL, WRITER_MODEL
from compute.models.downloads import download_notice, pending_downloads
from compute.models.hub import download_size, fetch_model
from compute.models.phrases import DEFAULT_VISUAL_MODEL
from compute.models.pins import PINS
from compute.models.sentences import SENTENCE_MODEL
from compute.signals.signal import DEFAULT_SPEECH_MODEL

OTHER_REVISION = "a" * 40


def test_every_default_model_is_pinned():
    assert set(PINS) == {
        *(DEFAULT_VISUAL_MODEL, DEFAULT_SPEECH_MODEL, DEFAULT_SEMANTIC_MODEL, SUBJECT_MODEL, SENTENCE_MODEL),
        *(APPEARANCE_MODEL, CONTENT_MODEL, CAPTION_MODEL, WRITER_MODEL),
    }


@pytest.mark.model
@pytest.mark.parametrize("name", [DEFAULT_VISUAL_MODEL, DEFAULT_SPEECH_MODEL, SUBJECT_MODEL])
def test_a_pin_gives_its_commit_and_its_stated_size(name):
    folder = fetch_model(name)

    assert (folder.name, sum(path.stat().st_size for path in folder.rglob("*.*"))) == PINS[name]


@pytest.mark.model
def test_the_hub_gives_the_size_of_another_model(settings):
    files = fetch_model(settings.LLM_MODEL).rglob("*.*")

    assert download_size.__wrapped__(settings.LLM_MODEL) == sum(path.stat().st_size for path in files)


def test_the_pinned_commit_is_used_offline_whatever_main_has_become(offline_hub):
    offline_hub.add(DEFAULT_VISUAL_MODEL, OTHER_REVISION)
    pinned = offline_hub.add(DEFAULT_VISUAL_MODEL)

    assert fetch_model(DEFAULT_VISUAL_MODEL) == pinned


def test_offline_a_copy_from_before_the_pin_still_serves(offline_hub, caplog):
    earlier = offline_hub.add(CAPTION_MODEL, OTHER_REVISION)
    assert pending_downloads([CAPTION_MODEL])

    assert fetch_model(CAPTION_MODEL) == fetch_model(CAPTION_MODEL) == earlier
    assert caplog.text.count("An earlier copy") == 1


def test_a_persons_own_model_or_folder_needs_no_pin(offline_hub, tmp_path):
    own = offline_hub.add("owner/model", OTHER_REVISION)

    assert (fetch_model("owner/model"), fetch_model(str(tmp_path))) == (own, tmp_path)
    assert not pending_downloads(["owner/model", str(tmp_path)])


def test_the_size_is_said_before_the_download_is_tried(offline_hub, caplog):
    with pytest.raises(UserError, match="could not be downloaded"):
        fetch_model(WRITER_MODEL)

    assert caplog.messages[0] == f"Downloading the model {WRITER_MODEL} (3.4 GB)."


def test_a_notice_names_only_what_is_missing(offline_hub):
    def notice(*models):
        return download_notice([SUBJECT_MODEL, *models])

    offline_hub.add(SUBJECT_MODEL)

    assert notice() == ""
    assert notice(DEFAULT_SPEECH_MODEL) == "This downloads the model whisper-base (295 MB), once."
    assert notice(CAPTION_MODEL, WRITER_MODEL, WRITER_MODEL).startswith(
        "This downloads 5.5 GB of models, once: "
    )
    assert notice(WRITER_MODEL, "owner/model").endswith("and model (size unknown).")
