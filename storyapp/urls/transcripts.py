from django.urls import path

from storyapp.api.stories.transcripts import ClipTranscript, ClipTrim, StoryWords
from storyapp.views.stories import transcripts

urlpatterns = [
    path("clips/<int:pk>/transcript/", transcripts.correct, name="clip-transcript"),
    path("api/clips/<int:pk>/transcript/", ClipTranscript.as_view(), name="api-clip-transcript"),
    path("api/clips/<int:pk>/trim/", ClipTrim.as_view(), name="api-clip-trim"),
    path("api/stories/<int:pk>/words/", StoryWords.as_view(), name="api-story-words"),
]
