import gc
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import sync_playwright

from compute.language.local.backend import LocalAssistant
from compute.language.replies import ReplyStore
from compute.models.pins import PINS
from compute.progress import silent
from compute.testing.albums import album

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
hypothesis_settings.load_profile("seeded")

# At Python's default, a quarter of the time of importing and migrating goes to collecting.
gc.set_threshold(10_000)

BROWSER_FIXTURES = {"browser", "other_browser"}


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if BROWSER_FIXTURES.intersection(item.fixturenames):
            item.add_marker("browser")
    yield
    if hasattr(config, "workerinput"):
        put_long_files_first(items)


def put_long_files_first(items):
    """So that no process is left with a long file while the others have finished."""
    for marker in ("slow", "model", "browser"):
        files = {item.path for item in items if item.get_closest_marker(marker)}
        items.sort(key=lambda item: item.path not in files)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there would hide a gap."""
    report = yield
    if report.skipped and os.environ.get("STORYREEL_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    settings.MEDIA_ROOT = home / "media"
    settings.CACHE_ROOT = home / "cache"


@pytest.fixture(scope="session")
def test_data():
    folder = os.environ.get("STORYREEL_TEST_DATA")
    if not folder:
        pytest.skip("needs real footage and study data: set STORYREEL_TEST_DATA to their folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        pytest.skip("needs Chromium or Chrome on PATH")
    return executable


@pytest.fixture(scope="session")
def browser(chromium):
    # The same engine without Chromium's own windows, in half the processor time.
    executable = shutil.which("chromium-headless-shell") or chromium
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])


@pytest.fixture
def policy_breaches():
    """A page that breaks the content security policy fails its test."""
    yield (messages := [])
    assert messages == []


@pytest.fixture
def page(browser, policy_breaches):
    def note(message):
        if "Content Security Policy" in message.text:
            policy_breaches.append(f"{message.location['url']}: {message.text}")

    with browser.new_context() as context:
        context.on("console", note)
        yield context.new_page()


@pytest.fixture
def admin_page(page, live_server, admin_client, settings):
    """A browser page signed in to the live server."""
    name = settings.SESSION_COOKIE_NAME
    page.context.add_cookies(
        [{"name": name, "value": admin_client.cookies[name].value, "url": live_server.url}]
    )
    return page


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    return album(tmp_path_factory.mktemp("album"))


@pytest.fixture(scope="session")
def local_assistant(tmp_path_factory):
    return LocalAssistant(
        ReplyStore(tmp_path_factory.mktemp("replies"), silent),
        caption_model=os.environ["STORYREEL_CAPTION_MODEL"],
        writer_model=os.environ["STORYREEL_LLM_MODEL"],
    )


class OfflineHub:
    """An empty Hugging Face cache, with no network."""

    def __init__(self, folder):
        self.folder = folder

    def add(self, name, main=None):
        """An empty model, at the commit `main` or else at its pin."""
        repository = self.folder / f"models--{name.replace('/', '--')}"
        (snapshot := repository / "snapshots" / (main or PINS[name].revision)).mkdir(parents=True)
        if main:
            (repository / "refs").mkdir()
            (repository / "refs" / "main").write_text(main)
        return snapshot


@pytest.fixture
def offline_hub(monkeypatch, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models").resolve()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("compute.models.hub._substitutes", {})
    return OfflineHub(folder)
