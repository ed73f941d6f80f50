from argparse import ArgumentParser
from typing import Any

from storyapp.api.library.clips import FoundClipSerializer
from storyapp.management.approval import add_approval_options
from storyapp.management.base import StoryreelCommand
from storyapp.management.describing import add_describing_options, describe_if_asked
from storyapp.services.library.browsing import FLAG_FILTERS, ClipFilter, clips_in_order, select_clips
from storyapp.services.library.collections import collection_named
from storyapp.services.library.search import tidy_query
from storyapp.services.library.spoken import transcribe_library, with_spoken_matches
from storyapp.services.media.originals import verify_originals
from storyapp.services.signals.schedule import screen_clips


class Command(StoryreelCommand):
    help = "List a collection's clips, or search them by meaning and by what is said."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", required=True, help="its name")
        parser.add_argument("--search", default="", metavar="TEXT", help="list the best match first")
        parser.add_argument(
            "--flag", default="", choices=list(filter(None, FLAG_FILTERS)), help="list only these"
        )
        add_describing_options(parser)
        add_approval_options(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        collection = collection_named(options["collection"], create=False)
        selection = ClipFilter(search=tidy_query(options["search"]), flag=options["flag"])
        verify_originals(collection, self.progress)
        describe_if_asked(collection, None, options, self.progress)
        if selection.search:
            # Finishes an ingest that was stopped, or follows a change of model.
            screen_clips(collection, self.progress)
            transcribe_library(self.progress, collection.pk)
        clips = clips_in_order(collection, select_clips(collection, selection, self.progress))
        return {"clips": FoundClipSerializer(with_spoken_matches(clips, selection.search), many=True).data}

    def summarize(self, result: dict[str, Any]) -> str:
        return "\n".join(map(_line, result["clips"])) or "No clips."


def _line(clip: dict[str, Any]) -> str:
    notes = clip["flags"] + ([] if clip["original"] == "present" else [clip["original"]])
    span = f"{clip['start']:.1f}-{clip['end']:.1f} s"
    text = '{second:.1f} s: "{text}"'.format(**clip["said"]) if clip["said"] else clip["description"]
    parts = [f"{clip['id']:>5}", clip["source"], span, *(f"[{note}]" for note in notes), text]
    return "  ".join(parts).rstrip()
