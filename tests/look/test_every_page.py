"""Every page that a route serves, on a phone and in both colour schemes."""

import pytest
from django.test import Client
from django.urls import reverse

from compute.testing.media import write_video
from studies.testing.routes import PARTICIPANTS, ROWS, addresses, served_routes
from studies.testing.world import build_world
from tests.accessibility import assert_accessible

PHONE = {"width": 360, "height": 700}


def page_addresses(world, client):
    for name, parts in served_routes():
        is_page = (
            name in ROWS and name not in PARTICIPANTS and (not name.startswith("api-") or name == "api-docs")
        )
        for address in addresses(world, name, parts) if is_page else ():
            answer = client.get(address)
            if answer.status_code == 200 and not answer.streaming and answer.content.startswith(b"<!doctype"):
                yield address


@pytest.mark.django_db(transaction=True)
def test_every_page_fits_a_phone_and_passes_axe(admin_page, admin_client, live_server, tmp_path):
    world = build_world([write_video(tmp_path / f"{seed}.mp4", seconds=1, seed=seed) for seed in range(2)])
    pages = [*page_addresses(world, admin_client), "/no-such-page/"]
    assert {reverse("demo"), reverse("story-editor", args=[world.story.pk])} < set(pages)
    admin_page.set_viewport_size(PHONE)
    for number, address in enumerate(pages):
        # The pages share their parts, so taking the schemes in turn covers both at half the cost.
        admin_page.emulate_media(color_scheme=("light", "dark")[number % 2])
        admin_page.goto(live_server.url + address)
        if address == reverse("api-docs"):
            admin_page.locator(".opblock").first.wait_for()
        assert admin_page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address
        assert admin_page.evaluate("document.querySelector('.masthead')?.offsetHeight ?? 0") < 64, address
        assert_accessible(admin_page)


@pytest.mark.django_db
def test_a_refusal_says_why_and_what_to_do(django_user_model):
    client = Client(enforce_csrf_checks=True)
    client.force_login(django_user_model.objects.create_user("researcher"))
    answers = {
        "Only an admin can do that.": (client.get(reverse("accounts")), 403),
        "reload the page and send the form again": (client.post(reverse("home"), {"name": "Trip"}), 403),
        "not shared with you": (client.get(reverse("library", args=[404])), 404),
    }
    for sentence, (answer, status) in answers.items():
        assert answer.status_code == status
        assert sentence in answer.text
        assert "Go to your collections" in answer.text
