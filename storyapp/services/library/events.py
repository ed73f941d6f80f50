"""A collection's events. They are found from what is stored, so pages may ask for them."""

from collections.abc import Iterator
from pathlib import Path

from compute.arc.events.detection import corrected_events, unmarked_events
from compute.arc.events.event import Event, EventMark
from compute.asset import Asset
from compute.excerpt import Excerpt
from compute.signals.picture import PICTURE
from compute.signals.signal import SignalContext
from compute.speech.transcript import Speech
from storyapp.models import Collection
from storyapp.models.clip import HAS_EVENT_MARK
from storyapp.services.library.clips import listed_clips
from storyapp.services.signals.assets import SHOOTING_COLUMNS, shooting_facts
from storyapp.services.signals.store import stored_values


class EventFinder:
    """Of all listed clips that have been analysed, so that hiding or flagging one moves no boundary.

    A clip whose file was replaced counts for as long as it holds a mark.
    """

    def __init__(self, collection: Collection, context: SignalContext) -> None:
        self.collection, self.clips = collection, list(_analysed_clips(collection, context))
        self.found = unmarked_events(self.clips, context.embed_phrases)

    def events(self) -> list[Event]:
        """With a person's marks as they are now. This is quick beside finding them."""
        rows = self.collection.clips.filter(HAS_EVENT_MARK).values_list("pk", "starts_event", "event_name")
        marks = {pk: EventMark(starts_event, name) for pk, starts_event, name in rows}
        return corrected_events(self.found, self.clips, marks, self.collection.name)


def collection_events(collection: Collection, context: SignalContext) -> list[Event]:
    return EventFinder(collection, context).events()


def _analysed_clips(collection: Collection, context: SignalContext) -> Iterator[Asset]:
    """Without frames or words. Plain rows are read, since model instances take three times as long."""
    clips = listed_clips(collection) | collection.clips.filter(HAS_EVENT_MARK)
    pictures = stored_values(PICTURE, clips, context)
    rows = list(clips.values_list("pk", "source_id", "start", "end", "voiced"))
    columns = collection.sources.values_list("pk", "path", "digest", *SHOOTING_COLUMNS, named=True)
    sources = {source.pk: source for source in columns}
    for pk, source_id, start, end, voiced in rows:
        if pk in pictures and (source := sources.get(source_id)):
            yield Asset(
                pk,
                Excerpt(Path(source.path), source.digest, start, end),
                frames=(),
                signals={PICTURE.name: pictures[pk]},
                speech=Speech(voiced) if voiced else None,
                **shooting_facts(source, start),
            )
