from argparse import ArgumentParser
from typing import Any

from compute.arc.content import content_phrases
from storyapp.api.library.events import EventSerializer
from storyapp.management.base import StoryreelCommand
from storyapp.services.library.collections import collection_named
from storyapp.services.library.timeline import CollectionTimeline
from storyapp.services.media.originals import verify_originals
from storyapp.services.signals.phrases import phrase_embeddings
from storyapp.services.signals.schedule import screen_clips
from storyapp.services.signals.times_and_places import update_times_and_places


class Command(StoryreelCommand):
    help = "List a collection's events: its days out, trips and projects."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", required=True, help="its name")

    def run(self, **options: Any) -> dict[str, Any]:
        collection = collection_named(options["collection"], create=False)
        # These finish an ingest that was stopped, or follow a change of model.
        verify_originals(collection, self.progress)
        update_times_and_places(collection, self.progress)
        screen_clips(collection, self.progress)
        phrase_embeddings(content_phrases(), self.progress)
        return {"events": EventSerializer(CollectionTimeline(collection).events, many=True).data}  # type: ignore[arg-type]

    def summarize(self, result: dict[str, Any]) -> str:
        return "\n".join(map(_line, result["events"])) or "No events."


def _line(event: dict[str, Any]) -> str:
    count = len(event["clips"])
    facts = filter(None, (event["dates"], event["place"], f"{count} clip{'s' * (count != 1)}"))
    return f"{event['id']:>5}  {event['title']}  ({'; '.join(facts)})"
