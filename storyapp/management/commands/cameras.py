from argparse import ArgumentParser
from typing import Any

from compute.errors import UserError
from storyapp.api.library.cameras import CameraSerializer
from storyapp.management.base import StoryreelCommand
from storyapp.services.library.cameras import list_cameras, parse_shift, shift_clock
from storyapp.services.library.collections import collection_named
from storyapp.services.media.originals import verify_originals
from storyapp.services.signals.times_and_places import update_times_and_places


class Command(StoryreelCommand):
    help = "List a collection's cameras, or shift one's clock."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", required=True, help="its name")
        parser.add_argument("--camera", metavar="NAME", help="the one to shift, as listed")
        parser.add_argument(
            "--shift", metavar="TIME", help="such as --shift=-1h30m or --shift=2d; 0 undoes it"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        camera, shift = options["camera"], options["shift"]
        if (camera is None) != (shift is None):
            raise UserError("Give --camera and --shift together.")
        collection = collection_named(options["collection"], create=False)
        verify_originals(collection, self.progress)
        update_times_and_places(collection, self.progress)
        if camera is not None:
            shift_clock(collection, camera, parse_shift(shift))
        return {"cameras": CameraSerializer(list_cameras(collection), many=True).data}

    def summarize(self, result: dict[str, Any]) -> str:
        return "\n".join(map(_line, result["cameras"])) or "No cameras."


def _line(camera: dict[str, Any]) -> str:
    shift = f", shifted by {camera['shift']:+} s" if camera["shift"] else ""
    return f"{camera['files']:>5}  {camera['name']}, first shot {camera['first_time'] or 'unknown'}{shift}"
