"""The editor, and a story's film and exports."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from compute.arc.trims import LONGEST_PHOTO_SECONDS
from compute.edit import MAX_ZOOM
from compute.errors import UserError
from compute.render.finishing.styles import STYLES
from compute.render.timeline import FITS, RESOLUTIONS, SHAPES
from compute.story import MAX_TITLE_LENGTH
from compute.video.frames import FRAME_COUNT
from storyapp.api.stories.stories import StorySerializer
from storyapp.models import Clip, Story
from storyapp.services.accounts.access import get_visible
from storyapp.services.editing.edits import LONGEST_NOTE, SHORTEST_SECONDS
from storyapp.services.editing.export import CAPTION_WRITERS, COMPANIONS, download_name, write_file
from storyapp.services.editing.preview_sound import piece_as_flac
from storyapp.services.editing.render import start_render
from storyapp.services.editing.subjects import FRAMED_KINDS, await_subjects
from storyapp.services.editing.transcripts import await_transcripts
from storyapp.services.editing.versions import at_version
from storyapp.services.media.frames import clip_frames
from storyapp.views.files import send_file
from storyapp.views.notices import errors_as_messages

TRANSCRIPT_WAIT_SECONDS = 30
LIMITS = {
    "title": MAX_TITLE_LENGTH,
    "narration": LONGEST_NOTE,
    "shortest": SHORTEST_SECONDS,
    "photo": LONGEST_PHOTO_SECONDS,
    "zoom": MAX_ZOOM,
    "frames": range(FRAME_COUNT),
}


def visible_story(request: HttpRequest, pk: int) -> Story:
    return get_visible(request.user, Story.objects.with_current(), pk=pk)


def requested_version(request: HttpRequest) -> int | None:
    """Pages name the version that they show, since another tab may have saved a newer one."""
    number = request.GET.get("version")
    if number is not None and not (number.isdecimal() and len(number) < 10):
        raise Http404("`version` must be the number of a version.")
    return None if number is None else int(number)


def shown_story(request: HttpRequest, pk: int) -> Story:
    story, number = visible_story(request, pk), requested_version(request)
    try:
        return story if number is None else at_version(story, number)
    except UserError as error:
        raise Http404(str(error)) from error


def is_outdated(story: Story) -> bool:
    return story.current != story.versions.current().get()


def version_query(story: Story) -> str:
    return f"?version={story.current.number}"


@never_cache
def editor(request: HttpRequest, pk: int) -> HttpResponse:
    story = visible_story(request, pk)
    context = {
        "story": story,
        "collection": story.run.collection,
        "shapes": SHAPES,
        "resolutions": RESOLUTIONS,
        "styles": STYLES,
        "fits": FITS,
        "companions": COMPANIONS,
        "story_json": StorySerializer(story).data,
        "limits": LIMITS,
    }
    return render(request, "storyapp/editor.html", context)


def clip_frame(request: HttpRequest, pk: int, number: int) -> HttpResponseBase:
    clip = get_visible(request.user, Clip.objects.select_related("source", "collection"), pk=pk)
    try:
        return send_file(request, clip_frames(clip)[number], "image/jpeg")
    except (IndexError, UserError) as error:
        raise Http404 from error


@require_POST
def render_story(request: HttpRequest, pk: int) -> HttpResponse:
    story = shown_story(request, pk)
    start_render(story, story.current.number)
    return redirect(story.get_absolute_url() + version_query(story) if is_outdated(story) else story)


def film(request: HttpRequest, pk: int) -> HttpResponseBase:
    story = shown_story(request, pk)
    if not story.video_path:
        raise Http404("This version of the story has not been rendered.")
    response = send_file(request, story.video_path, "video/mp4")
    response["Content-Disposition"] = content_disposition_header(False, download_name(story)) or ""
    return response


@never_cache
def preview_sound(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    if not (piece := piece_as_flac(shown_story(request, pk), number)):
        raise Http404
    return HttpResponse(piece, "audio/flac")


@never_cache
def companion(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    story = shown_story(request, pk)
    if kind in CAPTION_WRITERS:
        await_transcripts(story.edit.clip_ids, TRANSCRIPT_WAIT_SECONDS)
    if kind in FRAMED_KINDS:
        await_subjects(story)
    with TemporaryDirectory() as folder:
        path = write_file(story, story.edit, kind, Path(folder))
        headers = {"Content-Disposition": content_disposition_header(True, path.name)}
        return HttpResponse(path.read_bytes(), COMPANIONS[kind].media_type, headers=headers)


def download(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    if kind not in COMPANIONS:
        raise Http404
    with errors_as_messages(request):
        return companion(request, pk, kind)
    return redirect("story", pk)
