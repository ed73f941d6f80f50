"""Grows the access tests' world, which has one row of every kind, to a given number of clips and answers."""

import random
from math import comb
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from django.conf import settings

from compute.edit import Part
from compute.testing.simulated_answers import RatingDesign, VoteDesign
from storyapp.models import Clip, Job, JobState, SkippedFile, Source, Trace
from storyapp.testing.rows import add_many_clips, add_story
from studies.models import Study
from studies.testing.stored import on_three_criteria, pairwise_study, rating_study

CLIPS_A_STORY, STORIES_A_RUN, CLIPS_A_RUN = 8, 10, 200
CLIPS_A_FAULT = 20
METHODS, ITEMS, CRITERIA, ANSWERS_A_PERSON = 6, 20, 3, 60


def grow_library(world: SimpleNamespace, total: int) -> None:
    """Stories, jobs, skipped files and lost originals grow with the clips, which are described and tagged."""
    collection, chance = world.collection, random.Random(total)
    clips = add_many_clips(collection, total - collection.clips.count())
    for clip in clips:
        words = [f"word{chance.randrange(800)}" for _ in range(20)]
        clip.description, clip.tags = " ".join(words[:15]), words[15:]
    Clip.objects.bulk_update(clips, ["description", "tags"], batch_size=500)
    _give_files([clip.source for clip in clips])
    faulty = clips[::CLIPS_A_FAULT]
    for clip in faulty:
        Path(clip.source.path).unlink()
    SkippedFile.objects.bulk_create(
        SkippedFile(collection=collection, path=f"/footage/{clip.pk}.bin", reason="No video.")
        for clip in faulty
    )
    Job.objects.bulk_create(Job(collection=collection, label="Work", state=JobState.DONE) for _ in faulty)
    every = list(collection.clips.all())
    for _ in range(len(clips) // CLIPS_A_RUN):
        _add_run(world, every, chance)
    world.clip = clips[1]


def _give_files(sources: list[Source]) -> None:
    """Empty ones, for the pages that look whether each original is still there."""
    for source in sources:
        path = Path(settings.DATA_ROOT, "footage", source.name)
        path.parent.mkdir(exist_ok=True)
        path.touch()
        source.path, source.modified_ns = str(path), path.stat().st_mtime_ns
    Source.objects.bulk_update(sources, ["path", "modified_ns"], batch_size=500)


def _add_run(world: SimpleNamespace, clips: list[Clip], chance: random.Random) -> None:
    """It leaves most clips unused, and links each clip to another."""
    world.run = run = world.collection.runs.create(method="ideation-graph")
    clusters = [chance.sample(clips, CLIPS_A_STORY) for _ in range(STORIES_A_RUN)]
    for rank, chosen in enumerate(clusters):
        story = add_story(run, [Part(clip.pk, 0, 3) for clip in chosen], rank=rank, video_name="film.mp4")
    world.story = story
    run.unused_clips.add(*set(clips).difference(*clusters))
    links = [{"one": clip.pk, "other": chance.choice(clips).pk, "weight": 1, "reasons": []} for clip in clips]
    Trace.objects.create(run=run, clusters=[[clip.pk for clip in each] for each in clusters], links=links)


def replace_studies(world: SimpleNamespace, answers: int) -> None:
    """One of simulated ratings and one of simulated votes, on 120 videos, from as many people as it takes."""
    random, shape = np.random.default_rng(0), {"methods": METHODS, "step": 0.1}
    each_video, each_pair = (
        -(-answers // (count * ITEMS)) for count in (METHODS * CRITERIA, comb(METHODS, 2))
    )
    ratings = RatingDesign(
        stories=ITEMS, raters=answers // ANSWERS_A_PERSON, raters_per_video=each_video, **shape
    )
    votes = VoteDesign(items=ITEMS, raters=answers // ANSWERS_A_PERSON, raters_per_pair=each_pair, **shape)
    # A session stores all of its trials at once, so a person's rows lie together.
    world.study = rating_study(on_three_criteria(ratings, random).sort_values("rater"))
    world.votes = pairwise_study(votes.draw(random).sort_values("rater"))
    Study.objects.update(owner=world.owner)
    world.finished = world.study.participants.first()
