from django.urls import include, path
from rest_framework.routers import SimpleRouter

from storyapp.api.jobs import JobViewSet
from storyapp.api.stories import CollectionStories, StoryViewSet
from storyapp.views import ideations, jobs, stories

api = SimpleRouter()
api.register("stories", StoryViewSet, basename="api-story")
api.register("jobs", JobViewSet, basename="api-job")

urlpatterns = [
    path("collections/<int:pk>/stories/", stories.gallery, name="stories"),
    path("collections/<int:pk>/jobs/", jobs.collection_jobs, name="collection-jobs"),
    path("stories/<int:pk>/video.mp4", stories.story_video, name="story-video"),
    path("stories/<int:pk>/render/", stories.render_story, name="story-render"),
    path("ideations/<int:pk>/", ideations.ideation_page, name="ideation"),
    path("ideations/<int:pk>/replies.json", ideations.replies, name="ideation-replies"),
    path("ideations/<int:pk>/delete/", ideations.delete, name="ideation-delete"),
    path("jobs/<int:pk>/panel/", jobs.job_panel, name="job-panel"),
    path("jobs/<int:pk>/retry/", jobs.retry_job, name="job-retry"),
    path("api/collections/<int:pk>/stories/", CollectionStories.as_view(), name="api-collection-stories"),
    path("api/", include(api.urls)),
]
