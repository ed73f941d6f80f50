import pytest
from django.urls import reverse
from playwright.sync_api import expect

from compute.progress import silent
from storyapp.models import Story
from storyapp.services.library.ingest import ingest
from tests.accessibility import assert_accessible
from tests.mishaps import TIMEOUT_MS
from tests.studio.steps import button, cards, expect_state

pytestmark = pytest.mark.django_db(transaction=True)
ALBUMS = ("rome-day-walk", "mouse-mod", "home-cooking")


def test_real_albums_are_corrected_and_told(admin_page, live_server, collection, test_data, monkeypatch):
    ingest(collection, [test_data / "events" / name for name in ALBUMS], silent)
    # Renders are slow, and have tests of their own.
    monkeypatch.setattr("storyapp.services.stories.ideation_jobs.render_run", lambda *_, **__: None)
    page = admin_page
    page.goto(live_server.url + reverse("library", args=[collection.pk]))
    page.get_by_role("link", name="Timeline").click()
    first, current = page.get_by_role("article").first, page.locator("#current")
    expect(first).to_contain_text("Mouse Mod")
    expect(page.get_by_role("article").last).to_contain_text("10 August 2024 · Rome")
    assert_accessible(page)

    first.get_by_role("link", name="Rename or split").click()
    page.get_by_label("Your name for it").fill("The <b>mouse</b>")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(current.get_by_role("heading")).to_have_text("The <b>mouse</b>")
    whole = current.locator("p.muted").inner_text()

    current.get_by_role("link", name="Rename or split").click()
    page.get_by_role("button", name="Split before").nth(9).dblclick()
    expect(first).to_contain_text("· 10 clips")
    button(current, "Undo split").click()
    expect(first.locator("p.muted")).to_have_text(whole)
    button(page.get_by_role("article").last, "Merge with previous").click()
    button(current, "Undo merge").click()
    expect(button(page, "Undo merge")).to_have_count(0)

    button(first, "Make film").click()
    expect(page.get_by_role("link", name="The <b>mouse</b>", exact=True)).to_be_visible(timeout=TIMEOUT_MS)
    page.get_by_role("link", name="Timeline").click()
    first.get_by_role("group", name="Films").get_by_role("link").click()
    film = Story.objects.get()
    chapters = list(dict.fromkeys(part.chapter for part in film.edit.clips))
    assert len(chapters) > 1
    expect(page.locator(".shots h2")).to_have_text(chapters)
    assert_accessible(page)

    page.get_by_role("link", name="Edit", exact=True).click()
    cards(page).first.click()
    page.keyboard.press("Shift+End")
    expect_state(page, "Saved")
    expect(page.locator(".strip .chapter:not(:empty)")).to_have_text(chapters)
    last = Story.objects.get().edit.clips[-1]
    assert (last.id, last.chapter) == (film.edit.clip_ids[0], chapters[-1])
    assert_accessible(page)

    page.get_by_role("link", name="Done editing").click()
    button(page, "Another cut").click()
    expect(page.get_by_role("heading", name="one event, seed 1")).to_be_visible(timeout=TIMEOUT_MS)
    assert Story.objects.first().edit.clip_ids != film.edit.clip_ids
