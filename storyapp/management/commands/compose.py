import shutil
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from compute.composition.methods import DEFAULT_METHOD, all_methods
from compute.errors import UserError
from compute.files import written_by_rename
from storyapp.api.stories.stories import StorySerializer
from storyapp.management.base import StoryreelCommand
from storyapp.management.options import add_named_options, check_out_file
from storyapp.models import Story
from storyapp.services.editing.render import render_stories
from storyapp.services.stories.composition import OrderRequest
from storyapp.services.stories.whole_files import compose_files


class Command(StoryreelCommand):
    help = "Put files in the order that flows and builds, each whole as one clip."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE", help="videos, photos or folders")
        parser.add_argument(
            "--method",
            default=OrderRequest.method,
            help=f"see below ({DEFAULT_METHOD})",
        )
        parser.add_argument(
            "--weights", default=OrderRequest.weights, metavar="FILE", help="made by `storyreel train`"
        )
        parser.add_argument("--seed", type=int, default=OrderRequest.seed, help="for shuffled (%(default)s)")
        parser.add_argument("--out", type=Path, metavar="FILE", help="render the story to this MP4")
        methods = {key: method.options for key, method in all_methods().items()}
        add_named_options(parser, "methods, with their options", methods)

    def run(self, **options: Any) -> dict[str, Any]:
        paths, out = options["paths"], options["out"]
        request = OrderRequest(
            options["method"], options["seed"], dict(options["option"]), options["weights"]
        )
        if out:
            check_out_file(out, paths)
            if out.suffix.lower() != ".mp4":
                raise UserError(f"The film is an MP4, so --out must end in .mp4, which {out.name} does not.")
        story, files = compose_files(paths, request, self.progress)
        if out:
            self._export(story, out)
        result = StorySerializer(Story.objects.with_current().get(pk=story.pk)).data
        clips = [clip | {"source": str(path)} for clip, path in zip(result["clips"], files, strict=True)]
        return {**result, "clips": clips, "video": str(out.absolute()) if out else None}

    def _export(self, story: Story, out: Path) -> None:
        render_stories(Story.objects.filter(pk=story.pk), self.progress)
        story.refresh_from_db()
        with written_by_rename(out) as scratch:
            shutil.copyfile(str(story.video_path), scratch)

    def summarize(self, result: dict[str, Any]) -> str:
        lines = [
            f"{number}. {clip['source']}" + (f"\n   {clip['role']}: {clip['reason']}" if clip["role"] else "")
            for number, clip in enumerate(result["clips"], 1)
        ]
        film = f", saved as {result['video']}" if result["video"] else ". Add --out FILE.mp4 to render it"
        return "\n".join([*lines, f"{result['seconds']:.0f} s, ordered by {result['method']}{film}."])
