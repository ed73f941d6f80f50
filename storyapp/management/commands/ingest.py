from argparse import ArgumentParser
from typing import Any

from django.template.defaultfilters import pluralize

from storyapp.api.library.clips import ClipSerializer
from storyapp.management.base import StoryreelCommand
from storyapp.services.library.collections import collection_named
from storyapp.services.library.ingest import IngestReport, ingest
from storyapp.services.media.footage import check_paths


class Command(StoryreelCommand):
    help = "Add videos and photos to a collection. Originals stay where they are and are never changed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, or a folder to look through")
        parser.add_argument("--collection", required=True, help="its name; made if it does not exist")

    def run(self, **options: Any) -> dict[str, Any]:
        # Checked first, so that a mistyped path leaves no empty collection behind.
        check_paths(options["paths"])
        collection = collection_named(options["collection"], create=True)
        return report_json(ingest(collection, options["paths"], self.progress))

    def summarize(self, result: dict[str, Any]) -> str:
        clips = result["clips"]
        flagged = sum(bool(clip["flags"]) for clip in clips)
        return "\n".join(
            [
                f"{len(clips)} clip{pluralize(clips)}: {result['added']} new, {flagged} flagged.",
                *(f"Skipped {file['source']}: {file['reason']}" for file in result["skipped"]),
                *(f"{file['reason']}: {file['source']}" for file in result["missing"]),
            ]
        )


def report_json(report: IngestReport) -> dict[str, Any]:
    return {
        "clips": ClipSerializer(report.clips, many=True).data,
        "added": report.added,
        "skipped": [{"source": file.path, "reason": file.reason} for file in report.skipped],
        "missing": [{"source": source.path, "reason": source.get_state_display()} for source in report.lost],
    }
