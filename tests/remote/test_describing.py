import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from compute.errors import UserError
from compute.testing.albums import DESCRIPTIONS
from storyapp.jobs.running import run_job
from storyapp.models import Job


def test_describing_sends_nothing_until_it_is_approved(server, collection, admin_client, offline_hub):
    address = reverse("api-describe", args=[collection.pk])

    asked = admin_client.post(address)
    page = admin_client.post(reverse("describe", args=[collection.pk]))

    assert (asked.status_code, server.requests, Job.objects.count()) == (409, [], 0)
    assert "Before anything is sent" in page.text
    job = admin_client.post(address, {"approval": asked.json()["approval"]}, content_type="application/json")
    run_job(job.json()["id"])
    assert job.json()["downloads"] == []
    assert sum(len(request.pictures) for request in server.requests) == asked.json()["estimate"]["pictures"]
    assert [clip.description for clip in collection.clips.order_by("source__path")] == list(DESCRIPTIONS)


def test_a_hidden_clip_is_not_sent_to_be_described(server, collection, admin_client):
    collection.clips.update(is_hidden=True)

    answer = admin_client.post(reverse("api-clip-describe", args=[collection.clips.first().pk]))

    assert (answer.status_code, server.requests) == (400, [])


@pytest.mark.model
def test_commands_describe_what_they_list_within_the_cap(server, collection):
    def ideate(*arguments):
        return json.loads(call_command("ideate", "--collection=Trip", "--json", "--count=1", *arguments))

    result = ideate("--describe")

    [story] = result["stories"]
    assert all(clip["description"] for clip in story["clips"])
    assert collection.clips.exclude(description="").count() == len(story["clips"])
    with pytest.raises(UserError, match="The cap of 10 tokens"):
        call_command("clips", "--collection=Trip", "--describe", "--token-cap=10")
