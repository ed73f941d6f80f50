from typing import Any

from django.urls import reverse

from storyapp.api.stories.stories import StorySerializer
from storyapp.management.base import StoryreelCommand
from storyapp.models import Story
from studies.services.demo.building import build_demo, ensure_sample_album


class Command(StoryreelCommand):
    help = "Build a sample album, its stories, and a study with simulated participants."

    def run(self, **options: Any) -> dict[str, Any]:
        album = ensure_sample_album(owner=None)
        study = build_demo(self.progress, album.pk)["study"]
        stories = Story.objects.with_current().filter(run__collection=album)
        return {
            "collection": album.name,
            "stories": StorySerializer(stories, many=True).data,
            "study": {"id": study, "simulated": True},
        }

    def summarize(self, result: dict[str, Any]) -> str:
        return "\n".join(
            [
                f"The collection “{result['collection']}” has these stories:",
                *(f"  {story['title'] or 'Untitled'} ({story['method']})" for story in result["stories"]),
                f"Study {result['study']['id']} holds simulated participants' ratings of them.",
                f"`storyreel serve` shows it all, with a tour and the photos' credit at {reverse('demo')}.",
            ]
        )
