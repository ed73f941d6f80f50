import sys
from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from compute.ideation.methods import all_methods
from compute.render.finishing.styles import STYLES
from storyapp.api.stories.stories import StorySerializer
from storyapp.management.approval import add_approval_options, approve_in_terminal
from storyapp.management.base import StoryreelCommand
from storyapp.management.commands.ingest import report_json
from storyapp.management.describing import add_describing_options, describe_if_asked
from storyapp.management.options import add_named_options, check_out_folder
from storyapp.management.terminal import announce_downloads
from storyapp.models import Story
from storyapp.services.editing.export import export_video
from storyapp.services.editing.render import render_stories
from storyapp.services.editing.timelines import shown_ranges
from storyapp.services.library.collections import collection_named
from storyapp.services.library.ingest import ingest
from storyapp.services.llm.approval import approved_budget
from storyapp.services.llm.assistants import assistant_for
from storyapp.services.llm.remote import is_remote, remote_server
from storyapp.services.media.footage import check_paths
from storyapp.services.media.originals import verify_originals
from storyapp.services.stories.estimates import ideation_estimate, ideation_models
from storyapp.services.stories.ideation import propose_stories
from storyapp.services.stories.requests import IdeationRequest
from storyapp.services.stories.runs import shown_clip_ids


class Command(StoryreelCommand):
    help = "Propose stories from a collection, best first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders to ingest first")
        parser.add_argument("--collection", required=True, help="its name")
        parser.add_argument("--method", default=IdeationRequest.method, help="see below (%(default)s)")
        parser.add_argument("--about", default="", metavar="TEXT", help="use only clips on this subject")
        parser.add_argument("--seconds", "--length", type=float, metavar="N", help="each story's length")
        clips: dict[str, Any] = {
            "type": int,
            "nargs": "+",
            "action": "extend",
            "default": [],
            "metavar": "CLIP",
        }
        parser.add_argument("--include", **clips, help="ids of clips that every story must have")
        parser.add_argument("--exclude", **clips, help="ids of clips that no story may have")
        parser.add_argument(
            "--like", type=int, metavar="STORY", help="more stories like the one with this id"
        )
        parser.add_argument("--event", type=int, metavar="CLIP", help="only the film of this clip's event")
        parser.add_argument("--count", type=int, default=IdeationRequest.count, help="at most (%(default)s)")
        parser.add_argument("--seed", type=int, default=IdeationRequest.seed, help="(%(default)s)")
        parser.add_argument(
            "--style",
            choices=STYLES,
            default=IdeationRequest.style,
            help="how they are finished (%(default)s)",
        )
        parser.add_argument("--out", type=Path, metavar="DIR", help="render the stories into this folder")
        add_describing_options(parser)
        declared = {key: method.options for key, method in all_methods().items()}
        add_named_options(parser, "methods, with their options", declared)
        add_approval_options(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        paths, out = options["paths"], options["out"]
        asked = {
            field.name: options[field.name] for field in fields(IdeationRequest) if field.name != "options"
        }
        request = IdeationRequest(**asked, options=dict(options["option"]))
        if paths:
            check_paths(paths)
        collection = collection_named(options["collection"], create=bool(paths))
        if out:
            check_out_folder(out)
        # A wrong setting is found out before the footage is read.
        server = remote_server() if is_remote() else None
        announce_downloads(ideation_models(request.method, narrates=request.brief.narrate))
        skipped = report_json(ingest(collection, paths, self.progress))["skipped"] if paths else []
        for file in skipped:
            self.stderr.write(f"Skipped {file['source']}: {file['reason']}")
        verify_originals(collection, self.progress)
        estimate = ideation_estimate(collection, request)
        budget = approved_budget(estimate, approve_in_terminal(estimate, options))
        assistant = assistant_for(collection, self.progress, budget)
        run = propose_stories(collection, request, assistant, self.progress)
        spent = describe_if_asked(
            collection, sorted(shown_clip_ids(run.stories.all())), options, self.progress, budget.spent
        )
        if server:
            print(f"Spent {spent:,} tokens on {server}.", file=sys.stderr)
        if out:
            render_stories(run.stories.all(), self.progress)
        return {
            "stories": [_story_json(story, out) for story in run.stories.with_current()],
            "unused_clips": list(run.unused_clips.values_list("pk", flat=True)),
            "skipped": skipped,
            "notes": run.notes,
            "tokens": spent,
        }

    def summarize(self, result: dict[str, Any]) -> str:
        lines = []
        for number, story in enumerate(result["stories"], 1):
            lines.append(f"{number}. {story['title']} ({story['seconds']:.0f} s) {story['video'] or ''}")
            lines += map(_clip_line, story["clips"])
        return "\n".join([*lines, f"Clips in no story: {len(result['unused_clips'])}.", *result["notes"]])


def _clip_line(clip: dict[str, Any]) -> str:
    role = f" ({clip['role']})" if clip["role"] else ""
    return ": ".join(filter(None, [f"     {Path(clip['source']).name}{role}", clip["description"]]))


def _story_json(story: Story, out: Path | None) -> dict[str, Any]:
    data = StorySerializer(story).data
    shown = zip(data["clips"], shown_ranges(story.edit, story.run.collection), strict=True)
    clips = [clip | {"start": start, "end": end} for clip, (start, end) in shown]
    return {**data, "clips": clips, "video": str(export_video(story, out)) if out else None}
