from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compute.excerpt import Excerpt
from compute.features.relevance import spoken_keys
from compute.render.text.captions import cues, segment_cues, subrip, webvtt
from compute.render.timeline import Segment, Timeline
from compute.speech.corrections import corrected, correction
from compute.speech.matching import first_said
from compute.speech.transcript import Speech, Word, text_of
from compute.testing.speech import heard_in, spoken

TALK = spoken(10, "We left at dawn and walked.", 0.4, "Then it <i>rained</i>.", 3, "Done.")
texts = st.lists(st.from_regex(r"[a-z]{1,12}[.,]?", fullmatch=True), min_size=1, max_size=25).map(" ".join)


def test_each_sentence_shows_from_its_first_word_in_both_formats():
    timeline = Timeline([Segment(Path("a"), 0, 2), Segment(Path("b"), 9.5, 14, speech=TALK)])

    assert webvtt(timeline) == (
        "WEBVTT\n\n00:00:02.500 --> 00:00:04.700\nWe left at dawn and walked.\n"
        "\n00:00:04.700 --> 00:00:06.000\nThen it &lt;i&gt;rained&lt;/i&gt;.\n"
    )
    assert subrip(timeline).startswith("1\n00:00:02,500 --> 00:00:04,700\nWe left at dawn and walked.\n\n2\n")
    assert "<" not in subrip(timeline)


def test_a_muted_clip_has_no_captions_and_narration_replaces_the_speech():
    muted, narrated = (
        Segment(Path("a"), 9, 14, speech=TALK, **each) for each in ({"muted": True}, {"narration": "Hi"})
    )

    assert [cue.text for cue in cues(Timeline([muted, narrated]))] == ["Hi"]


def test_a_caption_stays_up_while_its_sentence_runs_across_a_cut_and_a_cutaway():
    first, second = (
        Segment(Path("a"), *trim, speech=heard_in(TALK, *trim)) for trim in ((9.8, 10.6), (10.6, 11.2))
    )
    cutaway = Segment(Path("b.jpg"), 0, 0.8, speech=TALK, voice_over=Excerpt(Path("a"), "", 11.2, 12))
    timeline = Timeline([first, second, cutaway])

    assert [cue.text for cue in cues(timeline)] == ["We left at dawn and walked."]
    assert [shown for [(shown, _)] in segment_cues(timeline)] == [range(6, 24), range(18), range(24)]


@pytest.mark.slow
@given(st.lists(st.tuples(st.floats(0.2, 3), texts), min_size=1, max_size=6))
def test_cues_hold_every_word_in_two_short_lines_and_never_overlap(script):
    speech = spoken(*(item for pair in script for item in pair))

    found = cues(Timeline([Segment(Path("a"), 0, speech.voiced[-1][1] + 1, speech=speech)]))

    assert " ".join(cue.text for cue in found).split() == text_of(speech.words).split()
    assert all(len(lines := cue.text.split("\n")) <= 2 and max(map(len, lines)) <= 42 for cue in found)
    assert all(before.end <= after.start for before, after in pairwise(found))
    assert max(cue.end - cue.start for cue in found) < 7.5


def test_a_correction_keeps_the_other_words_times_and_survives_another_transcript():
    fix = correction(TALK.words, 10, 11.8, "We left at Dawn Creek and walked.")
    other = [word._replace(start=word.start + 0.05, text=word.text.upper()) for word in TALK.words]

    words = corrected(other, [fix])

    assert text_of(words) == "We left at Dawn Creek and walked. THEN IT <I>RAINED</I>. DONE."
    assert [word.start for word in words if word.text in (" left", " and")] == pytest.approx([10.3, 11.2])


@pytest.mark.slow
@given(texts | st.just(""), texts)
def test_any_correction_reads_as_typed_within_its_seconds(typed, heard):
    speech = spoken(1, heard, 1, "Next.")
    start, end = speech.voiced[0]

    words = corrected(speech.words, [correction(speech.words, start, end, typed)])

    assert text_of(words) == f"{typed} Next.".strip()
    assert text_of(Speech(words=words).words_in(start, end)) == typed


@pytest.mark.parametrize(
    ("said", "query", "index"),
    [
        ([" The", " café", " and", " the", " Café", " Müller's."], "CAFE mullers", 4),
        ([" Two", " dogs", " ran."], "a dog", 1),
        (["電", "球", "が", "灯っ", "て"], "が灯", 2),
        ([" Concatenate."], "cat", None),
    ],
)
def test_a_query_is_found_at_its_word(said, query, index):
    assert first_said([Word(0, 1, text) for text in said], [query, *spoken_keys(query)]) == index
