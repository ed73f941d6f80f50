"""Puts clips in order of how well they match a phrase or another clip."""

import os

import numpy as np
from django.db.models import QuerySet

from compute.errors import UserError
from compute.features.relevance import relevance, spoken_relevance
from compute.progress import Progress
from compute.signals.description import DESCRIPTION
from compute.signals.picture import PICTURE
from compute.signals.stretches import STRETCHES, all_pictures
from storyapp.jobs.queue import enqueue
from storyapp.jobs.registry import task_name
from storyapp.models import Clip, Job, JobState
from storyapp.services.signals.clip_fields import model_tags
from storyapp.services.signals.context import signal_context
from storyapp.services.signals.phrases import is_embedded, phrase_embeddings
from storyapp.services.signals.store import stored_values, values_by_any_recipe
from storyapp.services.waiting import wait_until

LONGEST_QUERY = 300


def tidy_query(text: str) -> str:
    if len(text) > LONGEST_QUERY:
        raise UserError(f"A search can have at most {LONGEST_QUERY} characters.")
    return " ".join(text.lower().split())


def ranked_by_query(clips: QuerySet[Clip], query: str, progress: Progress) -> list[int]:
    """Ids, best first. This loads the model unless the query is already embedded."""
    rows = list(clips.values_list("pk", "description", "tags", "source__path", "spoken"))
    model_words = _model_words(clips.filter(is_corrected=True))
    model_texts, persons_texts = [], []
    for pk, description, tags, path, _ in rows:
        words, name = [description, *tags], os.path.basename(path)  # noqa: PTH119 (a tenth of the time)
        own = [each for each in words if each not in model_words[pk]] if pk in model_words else []
        model_texts.append(" ".join(each for each in words if each not in own))
        persons_texts.append(" ".join([name, *own]))
    ids = [row[0] for row in rows]
    cosines = likeness(clips, phrase_embeddings([query], progress))
    by_picture = np.array([cosines.get(pk, np.nan) for pk in ids])
    by_speech = spoken_relevance(query, [row[-1] for row in rows])
    return _best_first(ids, relevance(query, by_picture, model_texts, persons_texts) + by_speech)


def _model_words(corrected: QuerySet[Clip]) -> dict[int, set[str]]:
    """The descriptions and tags that a model gave these clips. Any others are a person's."""
    words = {pk: set(model_tags(seen)) for pk, seen in corrected.values_list("pk", "understanding")}
    for pk, text in values_by_any_recipe(DESCRIPTION, corrected):
        words.get(pk, set()).add(text)
    return words


def ranked_by_likeness(clips: QuerySet[Clip], example: Clip) -> list[int]:
    """Ids of the other clips, most alike first; none until the example has been embedded."""
    middle, stretches = (stored_values(each, [example], signal_context()) for each in (PICTURE, STRETCHES))
    if not middle:
        return []
    targets = all_pictures(middle[example.pk], stretches.get(example.pk, []))
    cosines = likeness(clips.exclude(pk=example.pk), targets)
    ids = sorted(cosines)
    return _best_first(ids, np.array([cosines[pk] for pk in ids]))


def likeness(clips: QuerySet[Clip], targets: np.ndarray) -> dict[int, float]:
    """By id, for the embedded clips: the best cosine between any of their pictures and any target row."""
    context = signal_context()
    pictures = stored_values(PICTURE, clips, context)
    best = {pk: max(targets.dot(picture).tolist()) for pk, picture in pictures.items()}
    for pk, stretches in stored_values(STRETCHES, clips, context).items():
        for stretch in stretches:
            best[pk] = max(best.get(pk, -1), *targets.dot(stretch.picture).tolist())
    return best


def _best_first(ids: list[int], scores: np.ndarray) -> list[int]:
    return [ids[index] for index in np.argsort(-scores, kind="stable")]


def await_query(query: str, seconds: float) -> bool:
    """Have the quick worker embed the query, so that this process needs no model. True once it has."""
    if is_embedded(query):
        return True
    jobs = Job.objects.filter(task=task_name(embed_query))
    jobs.filter(state__in=[JobState.DONE, JobState.CANCELLED]).delete()
    job = jobs.filter(arguments__query=query).first()
    job = job or enqueue(embed_query, "Searching", lane=Job.Lane.QUICK, query=query)
    failures = jobs.filter(pk=job.pk, state=JobState.FAILED)
    wait_until(lambda: is_embedded(query) or failures.exists(), seconds, interval=0.02)
    if failed := failures.first():
        failed.delete()
        raise UserError(failed.error)
    return is_embedded(query)


def embed_query(progress: Progress, query: str) -> None:
    phrase_embeddings([query], progress)
