from django.db import transaction

from compute.ideation.drafts import draft_orders
from compute.progress import Progress
from compute.story import StoryPlan
from storyapp.models import Collection, Ideation
from storyapp.services.embeddings import clip_embeddings, visual_model_name
from storyapp.services.ideation import IdeationRequest, story_clips
from storyapp.services.stories import save_stories


def draft_stories(collection: Collection, progress: Progress) -> Ideation:
    """Untitled `visual` stories, which stand in until the language models have proposed theirs."""
    clips = story_clips(collection)
    orders = draft_orders(
        [clip.pk for clip in clips], clip_embeddings(clips, progress), IdeationRequest.count
    )
    with transaction.atomic():
        collection.ideations.filter(is_draft=True).delete()
        ideation = collection.ideations.create(
            method="visual", is_draft=True, model_names={"pictures": visual_model_name()}
        )
        save_stories(ideation, [StoryPlan("", order) for order in orders], clips)
    return ideation
