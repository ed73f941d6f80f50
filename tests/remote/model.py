"""Plays a model that answers well. It knows each clip of the album in words by the shade of its frames."""

import re

from compute.testing.albums import DESCRIPTIONS, MOODS, SUBJECTS, subject_of

SHADE_STEP = 16


def shade(number):
    return (40 + SHADE_STEP * number,) * 3


def task_of(request):
    return request.schema["title"]


def offered(request):
    """The descriptions in a prompt, by the number that they were given."""
    return {int(number): text for number, text in re.findall(r"^Clip (\d+): (.*)", request.text, re.M)}


def answer(request):
    return {
        "Understanding": _understand,
        "Imagined": _imagine,
        "Links": _link,
        "Film": _film,
        "Films": _films,
    }[task_of(request)](request)


def seen_in(picture):
    return DESCRIPTIONS[round((picture.getpixel((0, 0))[0] - 40) / SHADE_STEP)]


def _understand(request):
    description = seen_in(request.pictures[0])
    subject = subject_of(description)
    return {
        "description": description,
        "story_types": [subject.title(), f"{subject}.", "emotions': [", "A sentence copied from the prompt."],
        "emotions": [MOODS[subject]],
        "characters": [f"{subject} folk"],
        "actions": [{"subject": subject, "verb": "moves", "object": ""}],
    }


def _imagine(request):
    shots = SUBJECTS[subject_of(re.search(r"The clip: (.*)", request.text)[1])]
    return {"before": shots[:2], "after": shots[2:]}


def _link(request):
    own, clips = int(re.search(r"Singled out: clip (\d+)", request.text)[1]), offered(request)
    kin = [n for n in clips if subject_of(clips[n]) == subject_of(clips[own])]
    return {"before": [n for n in kin if n < own], "after": [n for n in kin if n > own]}


def _film(request, subject=None):
    """The clips of one subject, last first, which is an order that nothing else would give them."""
    clips = dict(enumerate(map(seen_in, request.pictures), 1))
    subject = subject or subject_of(clips[1])
    last_first = sorted(clips, key=lambda n: -DESCRIPTIONS.index(clips[n]))
    numbers = [n for n in last_first if subject_of(clips[n]) == subject]
    if "voice-over" in request.text:
        return {"title": subject, "clips": [{"number": n, "narration": f"See: {clips[n]}"} for n in numbers]}
    return {"title": subject, "clips": numbers}


def _films(request):
    films = [_film(request, subject) for subject in SUBJECTS]
    return {"films": [film for film in films if len(film["clips"]) >= 3]}
