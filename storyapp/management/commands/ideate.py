from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from compute.errors import UserError
from compute.ideation.methods import all_methods
from storyapp.api.stories import StorySerializer
from storyapp.management.base import StoryreelCommand
from storyapp.models import Story
from storyapp.services.assistants import assistant_for
from storyapp.services.collections import collection_named
from storyapp.services.footage import check_paths
from storyapp.services.ideation import IdeationRequest, propose_stories
from storyapp.services.ingest import ingest
from storyapp.services.stories import export_video, render_stories, with_clips


class Command(StoryreelCommand):
    help = "Propose stories from a collection, best first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders to ingest first")
        parser.add_argument("--collection", required=True, help="its name")
        parser.add_argument("--method", default=IdeationRequest.method, help="see below (%(default)s)")
        parser.add_argument("--about", default="", metavar="TEXT", help="use only clips on this subject")
        parser.add_argument("--count", type=int, default=IdeationRequest.count, help="at most (%(default)s)")
        parser.add_argument("--seed", type=int, default=IdeationRequest.seed, help="(%(default)s)")
        parser.add_argument(
            "--option", type=_option, action="append", default=[], metavar="NAME=VALUE", help="see below"
        )
        parser.add_argument("--out", type=Path, metavar="DIR", help="render the stories into this folder")
        parser.formatter_class = RawDescriptionHelpFormatter
        parser.epilog = "methods, with their options:\n" + "\n".join(
            f"  {key}: " + " ".join(f"{name}={value}" for name, value in method.options())
            for key, method in all_methods().items()
        )

    def run(self, **options: Any) -> dict[str, Any]:
        paths, out = options["paths"], options["out"]
        asked = {name: options[name] for name in ("method", "about", "count", "seed")}
        request = IdeationRequest(**asked, options=dict(options["option"]))
        if paths:
            check_paths(paths)
        collection = collection_named(options["collection"], create=bool(paths))
        if out:
            _check_writable(out)
        assistant = assistant_for(collection, self.progress)
        skipped = ingest(collection, paths, self.progress).as_json()["skipped"] if paths else []
        for file in skipped:
            self.stderr.write(f"Skipped {file['source']}: {file['reason']}")
        ideation = propose_stories(collection, request, assistant, self.progress)
        if out:
            render_stories(ideation.stories.all(), self.progress)
        return {
            "stories": [_story_json(story, out) for story in with_clips(ideation.stories.all())],
            "unused_clips": list(ideation.unused_clips.values_list("pk", flat=True)),
            "skipped": skipped,
            "notes": ideation.notes,
        }

    def summarize(self, result: dict[str, Any]) -> str:
        lines = []
        for number, story in enumerate(result["stories"], 1):
            lines.append(f"{number}. {story['title']} ({story['seconds']:.0f} s) {story['video'] or ''}")
            lines += [f"     {Path(clip['source']).name}: {clip['description']}" for clip in story["clips"]]
        return "\n".join([*lines, f"Clips in no story: {len(result['unused_clips'])}.", *result["notes"]])


def _story_json(story: Story, out: Path | None) -> dict[str, Any]:
    return {**StorySerializer(story).data, "video": str(export_video(story, out)) if out else None}


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write it as NAME=VALUE, not {text}")
    return name.replace("-", "_"), value


def _check_writable(folder: Path) -> None:
    """Found out now, not after minutes of work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"Stories cannot be saved in {folder}: {error.strerror}.") from error
