from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compute.arc.planner import Planner
from compute.arc.storylines import shot_phrases
from compute.arc.talk.lines import Take
from compute.arc.talk.order import in_talk_order
from compute.excerpt import Excerpt
from compute.speech.transcript import Speech, text_of
from compute.story import Brief, Steering, StoryPlan, plan_fault
from compute.testing.albums import shot
from compute.testing.speech import heard_in, spoken

BRIEF = Brief(max_clips=200)
NOON = 1_717_416_000
TOPICS = [
    "harbour",
    "ferry",
    "island",
    "lighthouse",
    "storm",
    "market",
    "bakery",
    "bicycle",
    "valley",
    "castle",
]


def take(speech, cuts, first_id=1, name="talk", filmed_at=None):
    """One file of one view, cut at these times."""
    edges = [0, *cuts, speech.voiced[-1][1] + 1]
    return [
        replace(
            shot(pk, shot_phrases()[0], look=first_id, filmed_at=filmed_at and filmed_at + start),
            excerpt=Excerpt(Path(f"{name}.mp4"), name, start, end),
            speech=heard_in(speech, start, end),
        )
        for pk, (start, end) in enumerate(pairwise(edges), first_id)
    ]


def story(clips, brief=BRIEF, **steering):
    """The first, from clips whose words are known only once they are asked for."""
    by_id, asked = {clip.id: clip for clip in clips}, set()

    def transcribed(assets):
        asked.update(asset.id for asset in assets)
        return [by_id[asset.id] for asset in assets]

    unheard = [replace(clip, speech=clip.speech and Speech(clip.speech.voiced)) for clip in clips]
    planner = Planner(unheard, brief, 1, 0, Steering(**steering), transcribed=transcribed)
    [cut] = planner.first_cuts()
    plan = planner.finished(cut.plan, cut)
    assert plan_fault(plan, by_id, brief) is None
    return plan, asked


def lecture(count):
    script = [
        (0.7, f"We saw the {TOPICS[n % 10]} number{n},", 0.3, f"on day{n} of seven.") for n in range(count)
    ]
    return spoken(*(item for each in script for item in each))


def played(plan):
    """The trims, with those that play on joined."""
    joined = []
    for start, end in plan.trims:
        joined.append((joined.pop()[0] if joined and joined[-1][1] == start else start, end))
    return joined


def test_false_starts_hesitations_and_asides_are_no_lines():
    speech = spoken(
        *(1, "Is it recording?", 1, "Okay so.", 1, "Today we are building a shed.", 1, "Let me start again."),
        *(
            1,
            "Um,",
            0.4,
            "today we are building a boat shed.",
            1,
            "First we cut",
            0.5,
            "first we cut the beams.",
        ),
        *(1, "And the...", 1, "It took a week."),
    )

    lines = [text_of(line.words) for line in Take(take(speech, [])).lines]

    assert lines == ["today we are building a boat shed.", "first we cut the beams.", "It took a week."]


@pytest.mark.parametrize(
    ("script", "silence", "count"),
    [
        ((1, "The roof is on.", 1, "Next week we"), 0, 1),
        ((1, "The roof is on.", 1, "Next week we rest."), 0, 2),
        ((1, "The roof is on.", 1, "Next week we rest"), 0.5, 2),
        ((1, "Next week we"), 0, 1),
    ],
)
def test_a_sentence_in_which_the_recording_stops_is_no_line_unless_it_is_the_only_one(script, silence, count):
    speech = spoken(*script)
    [clip] = take(speech, [])
    stopped = replace(clip, excerpt=replace(clip.excerpt, end=speech.voiced[-1][1] + silence))

    assert len(Take([stopped]).lines) == count


def test_a_long_pause_is_cut_out():
    speech = spoken(1, "The roof went on today.", 6, "Rain is due tomorrow.", 0.8, "Windows come next week.")

    plan, _ = story(take(speech, [4, 10.1]))

    assert sum(end - start for start, end in plan.trims) < 8
    assert [word for trim in plan.trims for word in speech.words_in(*trim)] == speech.words


@given(st.integers(6, 30), st.floats(2.2, 9), st.none() | st.floats(15, 60))
def test_a_talk_plays_whole_sentences_in_order_wherever_its_picture_is_cut(count, step, seconds):
    speech = lecture(count)
    cuts = [round(step * n, 3) for n in range(1, int(speech.voiced[-1][1] / step))]
    if len(cuts) < 2:
        return

    plan, _ = story(take(speech, cuts), seconds=seconds)

    assert all(before[1] <= after[0] for before, after in pairwise(plan.trims))
    for start, end in played(plan):
        words = speech.words_in(start, end)
        assert not words or (words[0].opens and words[-1].closes)
        assert not any(
            first + 0.04 < cut < last - 0.04 for first, last in speech.voiced for cut in (start, end)
        )


@pytest.mark.parametrize(("sentences", "cuts"), [(1, []), (2, []), (6, []), (6, [11.5])])
def test_one_or_two_clips_of_talk_are_told_whole(sentences, cuts):
    speech = lecture(sentences)

    plan, _ = story(take(speech, cuts))

    assert [word for trim in played(plan) for word in speech.words_in(*trim)] == speech.words
    assert len(plan.roles) == len(plan.clip_ids)


def test_a_length_is_met_and_most_of_a_long_talk_is_not_transcribed():
    speech = lecture(300)
    clips = take(speech, [round(start - 0.3, 3) for start, _ in speech.voiced[6::6]])

    plan, asked = story(clips, seconds=60)

    assert sum(end - start for start, end in plan.trims) == pytest.approx(60, rel=0.1)
    assert set(plan.clip_ids) <= asked
    assert len(asked) <= len(clips) / 8


def test_a_sentence_that_ends_in_a_hidden_clip_is_left_out():
    speech = lecture(8)
    clips = take(speech, [5.5, 12.5, 19.5, 26])

    plan, asked = story([*clips[:2], *clips[3:]])

    assert 3 not in {*asked, *plan.clip_ids}
    assert all(
        words[0].opens and words[-1].closes for trim in played(plan) if (words := speech.words_in(*trim))
    )


def test_the_events_next_picture_lies_over_the_speakers_last_sentence():
    speech = spoken(
        0.5,
        "We have reached the old harbour at Bergen today.",
        0.6,
        "Fishing boats bring cod and herring in every morning.",
    )
    photos = [
        replace(shot(pk, phrase, filmed_at=NOON + 600 * pk), is_photo=True)
        for pk, phrase in enumerate(shot_phrases()[:6], 10)
    ]
    [speaker] = take(speech, [], filmed_at=NOON + 600 * 11.5)

    plan, _ = story([*photos, speaker])

    at = plan.clip_ids.index(speaker.id)
    assert (plan.clip_ids[at + 1], list(plan.cutaways).index(True)) == (12, at + 1)
    (start, cut), (first, last) = plan.trims[at : at + 2]
    assert text_of(speech.words_in(start, cut)).endswith("today.")
    assert text_of(speech.words_in(cut, cut + last - first)).endswith("morning.")


def test_any_methods_story_keeps_a_talk_in_order():
    clips = {clip.id: clip for clip in [*take(lecture(3), [4, 8]), shot(9, shot_phrases()[0])]}

    plan = in_talk_order(StoryPlan("", [3, 9, 1, 2], narration="abcd"), clips)

    assert (plan.clip_ids, plan.narration) == ([1, 9, 2, 3], list("cbda"))
