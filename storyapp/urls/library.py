from django.urls import include, path
from rest_framework.routers import SimpleRouter

from storyapp.api.base import api_file
from storyapp.api.library.cameras import CameraViewSet
from storyapp.api.library.clips import ClipViewSet
from storyapp.api.library.collections import CollectionViewSet
from storyapp.api.library.describing import describe
from storyapp.api.library.events import EventListView, EventViewSet
from storyapp.api.library.footage import FootageViewSet
from storyapp.models import Clip, Collection
from storyapp.views.library import cameras, clips, collections, describing, library, originals, timeline

api, footage_api = SimpleRouter(), SimpleRouter()
api.register("collections", CollectionViewSet, basename="api-collection")
footage_api.register("collections", FootageViewSet, basename="api-collection")
footage_api.register("collections", CameraViewSet, basename="api-camera")
api.register("clips", ClipViewSet, basename="api-clip")
api.register("events", EventViewSet, basename="api-event")

urlpatterns = [
    path("", collections.home, name="home"),
    path("collections/<int:pk>/", library.library, name="library"),
    path("collections/<int:pk>/timeline/", timeline.timeline_page, name="timeline"),
    path("collections/<int:pk>/topics/", collections.topics, name="topics"),
    path("collections/<int:pk>/describe/", describing.describe_collection, name="describe"),
    path("collections/<int:pk>/cameras/", cameras.cameras, name="cameras"),
    path("collections/<int:pk>/settings/", collections.collection_settings, name="collection-settings"),
    path("collections/<int:pk>/delete/", collections.delete, name="collection-delete"),
    path("collections/<int:pk>/add-folder/", originals.add_folder, name="collection-add-folder"),
    path("collections/<int:pk>/problems/", originals.problems, name="collection-problems"),
    path("collections/<int:pk>/missing/find/", originals.find, name="missing-find"),
    path("collections/<int:pk>/missing/forget/", originals.forget, name="missing-forget"),
    path("collections/<int:pk>/skipped/dismiss/", originals.dismiss, name="skipped-dismiss"),
    path("events/<int:pk>/", timeline.event_page, name="event"),
    path("events/<int:pk>/film/", timeline.event_film, name="event-film"),
    path("clips/<int:pk>/", clips.clip_page, name="clip"),
    path("clips/<int:pk>/describe/", describing.describe_clip, name="clip-describe"),
    path("clips/<int:pk>/thumbnail.jpg", clips.thumbnail, name="clip-thumbnail"),
    path("clips/<int:pk>/preview.mp4", clips.preview, name="clip-preview"),
    path("clips/<int:pk>/video.mp4", clips.video, name="clip-video"),
    *(
        path(f"api/clips/<int:pk>/{file}", api_file(view, kind, about), name=f"api-clip-{view.__name__}")
        for file, view, kind, about in (
            ("thumbnail.jpg", clips.thumbnail, "image/jpeg", "Download a clip's picture."),
            ("preview.mp4", clips.preview, "video/mp4", "Download a clip's small, silent preview."),
            ("video.mp4", clips.video, "video/mp4", "Download a clip."),
        )
    ),
    path("api/collections/<int:pk>/describe/", describe, {"model": Collection}, name="api-describe"),
    path("api/clips/<int:pk>/describe/", describe, {"model": Clip}, name="api-clip-describe"),
    path("api/collections/<int:pk>/events/", EventListView.as_view(), name="api-collection-events"),
    path("api/", include(api.urls + footage_api.urls)),
]
