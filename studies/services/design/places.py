"""Keeps place names out of the titles that participants see, where a study asks for that."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from django.db.models import Q

from compute.capture.titles import names_a_place
from compute.edit import PLAIN, Edit
from storyapp.models import Source
from studies.models import Stimulus, Study

SAME_EVENT = timedelta(days=1)


def record_places(study: Study) -> None:
    """They are kept with each video, since its clips may be deleted later."""
    for stimulus in study.stimuli.exclude(clip_ids=[]):
        if (names := _place_names(stimulus.clip_ids)) - set(stimulus.place_names):
            stimulus.place_names = sorted(names.union(stimulus.place_names))
            stimulus.save(update_fields=["place_names"])


def _place_names(clip_ids: Sequence[int]) -> set[str]:
    """Also of files shot around the same time, since a title may take its place from those."""
    if not (shown := list(Source.objects.filter(clips__in=clip_ids))):
        return set()
    near = Q(pk__in=[source.pk for source in shown])
    if times := [source.captured_at for source in shown if source.captured_at]:
        near |= Q(captured_at__range=(min(times) - SAME_EVENT, max(times) + SAME_EVENT))
    located = Source.objects.filter(near, collection=shown[0].collection_id).exclude(latitude=None)
    return {name for names in located.values_list("place_names", flat=True) for name in names}


def freeze_titles(stimuli: Sequence[Stimulus]) -> None:
    """Call it while the study is still a draft."""
    for stimulus in stimuli:
        if (title := stimulus.shown_title) != stimulus.title:
            stimulus.title = title
            stimulus.save(update_fields=["title"])


def place_warnings(stimuli: Sequence[Stimulus], edits: Mapping[Stimulus, Edit]) -> Iterator[str]:
    if shown := [
        each for each, edit in edits.items() if names_a_place(_text_in_film(edit), each.place_names)
    ]:
        yield (
            f"A title card or caption still shows a place in: {'; '.join(map(str, shown))}. "
            "Change those stories in the editor, then remove them here and add them again."
        )
    if unknown := sum(1 for each in stimuli if each.title and not each.place_names):
        yield f"No place is known for {unknown} of the titled videos, so check their titles yourself."


def _text_in_film(edit: Edit) -> str:
    finish = edit.finish
    titles = [edit.title, finish.subtitle * (finish.style != PLAIN)] if finish.title_card else []
    chapters = [part.chapter for part in edit.clips if finish.chapter_cards]
    return "\n".join(titles + chapters + [part.narration for part in edit.clips if finish.captions])
