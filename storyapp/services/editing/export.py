"""Saves a story as files: its film, its captions, files for other editors, and a storyboard."""

import shutil
from dataclasses import replace
from pathlib import Path

from django.utils.text import slugify

from compute.edit import Edit
from compute.errors import UserError
from compute.files import written_by_rename
from compute.progress import Progress, silent
from compute.render.errors import name_in_errors
from compute.render.exports import FORMATS, Format, export
from compute.render.text.captions import subrip, webvtt
from compute.render.text.sanitize import one_line
from compute.video.limits import check_file
from storyapp.models import Story, Track
from storyapp.services.editing.music import LONGEST_SUFFIX
from storyapp.services.editing.render import render_film
from storyapp.services.editing.timelines import timeline_from_originals, unframed_timeline

LONGEST_SLUG = 50
# A file name can have 255 bytes.
MAX_STEM_BYTES = 200
FILM = "film"
CAPTION_WRITERS = {"vtt": webvtt, "srt": subrip}
COMPANIONS = {
    "vtt": Format("WebVTT captions", ".vtt", "text/vtt"),
    "srt": Format("SubRip captions", ".srt", "application/x-subrip"),
    "storyboard": Format("Storyboard picture", ".jpg", "image/jpeg"),
    **FORMATS,
}


def write_file(story: Story, edit: Edit, kind: str, folder: Path, progress: Progress = silent) -> Path:
    """`kind` is FILM or a key of COMPANIONS."""
    from compute.render.storyboard import storyboard

    collection, name = story.run.collection, str(story)
    timeline = (unframed_timeline if kind in CAPTION_WRITERS else timeline_from_originals)(edit, collection)
    out = folder / download_name(story, ".mp4" if kind == FILM else COMPANIONS[kind].suffix)
    if kind == FILM:
        render_film(timeline, collection, out, progress)
    elif kind == "storyboard":
        storyboard(timeline, name, out)
    elif kind in CAPTION_WRITERS:
        _write_text(out, CAPTION_WRITERS[kind](timeline))
    else:
        if timeline.music and isinstance(edit.finish.music, int):
            copy = _named_copy(collection.tracks.get(pk=edit.finish.music))
            timeline = replace(timeline, music=replace(timeline.music, path=copy))
        _write_text(out, export(timeline, name, kind))
    return out


def _write_text(out: Path, text: str) -> None:
    with written_by_rename(out) as scratch:
        scratch.write_text(text, "utf-8")


def _named_copy(track: Track) -> Path:
    """Music is stored under its digest, but editors relink a file by the name in its path."""
    name = Path(one_line(track.name))
    stem = name.stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore").strip(".") or "music"
    copy = track.path.with_suffix("") / f"{stem}{name.suffix[:LONGEST_SUFFIX]}"
    if not copy.exists():
        with name_in_errors(name):
            check_file(track.path)
        with written_by_rename(copy) as scratch:
            shutil.copyfile(track.path, scratch)
    return copy


def download_name(story: Story, suffix: str = ".mp4") -> str:
    """Holds the id, so that two stories with one title never overwrite each other."""
    return f"{slugify(str(story), allow_unicode=True)[:LONGEST_SLUG] or 'story'}-{story.pk}{suffix}"


def export_video(story: Story, folder: Path) -> Path:
    target = folder.resolve() / f"{story.rank + 1:02}-{download_name(story)}"
    if not story.video_path:
        raise UserError(f'"{story}" has not been rendered.')
    with written_by_rename(target) as scratch:
        shutil.copyfile(story.video_path, scratch)
    return target
