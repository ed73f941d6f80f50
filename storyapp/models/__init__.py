from storyapp.models.clip import Clip
from storyapp.models.collection import Collection
from storyapp.models.job import Job
from storyapp.models.source import Source
from storyapp.models.story import Ideation, Story, StoryClip

__all__ = ["Clip", "Collection", "Ideation", "Job", "Source", "Story", "StoryClip"]
