"""No way of proposing stories sends a hidden clip."""

import pytest
from django.core.management import call_command

from compute.errors import UserError
from compute.language.remote.limits import Budget
from compute.progress import silent
from compute.testing.albums import DESCRIPTIONS
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest
from tests.remote import model

NAMED = r"private-11\.mp4.* is hidden"


@pytest.fixture
def last(collection):
    return collection.clips.order_by("source__path").last()


def hide(clip):
    clip.is_hidden = True
    clip.save(update_fields=["is_hidden"])


def shows_last(requests):
    return any(
        DESCRIPTIONS[-1] in [*map(model.seen_in, request.pictures), *model.offered(request).values()]
        or f"The clip: {DESCRIPTIONS[-1]}" in request.text
        for request in requests
    )


def propose(collection, request, progress=silent):
    return propose_stories(collection, request, assistant_for(collection, progress, Budget(10**6)), silent)


def test_a_hidden_clip_that_must_appear_is_refused_before_the_estimate(server, last, capsys):
    hide(last)
    with pytest.raises(UserError, match=NAMED):
        call_command("ideate", "--collection=Trip", f"--include={last.pk}")
    assert "To be sent" not in capsys.readouterr().err
    assert not server.requests


def test_the_client_refuses_it_too(server, collection, last):
    hide(last)
    with pytest.raises(UserError, match=NAMED):
        propose(collection, IdeationRequest("arc", include=[last.pk]))
    assert not server.requests


@pytest.mark.model
@pytest.mark.parametrize(
    ("method", "stage"),
    [
        ("direct", "Describing clips"),
        ("direct", "Proposing stories"),
        ("ideation-graph", "Imagining shots"),
        ("connection-graph", "Connecting clips"),
        ("connection-graph", "Arranging stories"),
        ("arc", "Finishing stories"),
    ],
)
def test_a_clip_that_is_hidden_during_a_run_is_not_sent_from_then_on(server, collection, last, method, stage):
    def hide_at_stage(name, done, total):
        if (name, done) == (stage, 0):
            hide(last)
            server.requests.clear()

    with pytest.raises(UserError, match=NAMED):
        propose(collection, IdeationRequest(method), hide_at_stage)
    assert not shows_last(server.requests)
