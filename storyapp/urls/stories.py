from django.urls import include, path
from rest_framework.routers import SimpleRouter

from storyapp.api.base import api_file
from storyapp.api.stories import finishing, previews
from storyapp.api.stories.editing import StoryViewSet
from storyapp.api.stories.runs import RunViewSet
from storyapp.api.stories.stories import StoryListView
from storyapp.services.editing.export import COMPANIONS
from storyapp.views.stories import runs, stories, studio

api = SimpleRouter()
api.register("stories", StoryViewSet, basename="api-story")
api.register("ideations", RunViewSet, basename="api-ideation")

urlpatterns = [
    path("collections/<int:pk>/stories/", stories.gallery, name="stories"),
    path("stories/<int:pk>/more/", stories.more_like, name="story-more"),
    path("stories/<int:pk>/another-cut/", stories.another_cut, name="story-another-cut"),
    path("stories/<int:pk>/edit/", studio.editor, name="story-editor"),
    path("stories/<int:pk>/video.mp4", studio.film, name="story-video"),
    path("stories/<int:pk>/render/", studio.render_story, name="story-render"),
    path("stories/<int:pk>/files/<slug:kind>/", studio.download, name="story-file"),
    path("clips/<int:pk>/frames/<int:number>.jpg", studio.clip_frame, name="clip-frame"),
    path("ideations/<int:pk>/", runs.run_page, name="ideation"),
    path("ideations/<int:pk>/replies.json", runs.replies, name="ideation-replies"),
    path("ideations/<int:pk>/delete/", runs.delete, name="ideation-delete"),
    path("api/collections/<int:pk>/stories/", StoryListView.as_view(), name="api-collection-stories"),
    path(
        "api/collections/<int:pk>/tracks/", previews.CollectionTracks.as_view(), name="api-collection-tracks"
    ),
    path("api/tracks/<int:pk>/sound/", previews.track_sound, name="api-track-sound"),
    path("api/music/", finishing.music, name="api-music"),
    path("api/music/<slug:key>/sound/", finishing.music_sound, name="api-music-sound"),
    path("api/stories/<int:pk>/styles/", finishing.styles, name="api-story-styles"),
    path("api/stories/<int:pk>/cards/<int:number>.png", finishing.card, name="api-story-card"),
    path("api/clips/<int:pk>/excerpt.mp4", previews.excerpt, name="api-clip-excerpt"),
    path("api/clips/<int:pk>/still.jpg", previews.still, name="api-clip-still"),
    path(
        "api/stories/<int:pk>/sound/<int:number>.flac",
        api_file(studio.preview_sound, "audio/flac", "A piece of the preview's sound, counted from 0."),
        name="api-story-sound",
    ),
    path(
        "api/stories/<int:pk>/video.mp4",
        api_file(studio.film, "video/mp4", "The film, once the story is rendered as it stands."),
        name="api-story-video",
    ),
    *(
        path(
            f"api/stories/<int:pk>/files/{key}/",
            api_file(studio.companion, kind.media_type, f"The story as it stands: {kind.label}."),
            {"kind": key},
            name=f"api-story-{key}",
        )
        for key, kind in COMPANIONS.items()
    ),
    path("api/", include(api.urls)),
]
