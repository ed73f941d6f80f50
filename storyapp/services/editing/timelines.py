"""Turns an edit into the one timeline that its film, preview, captions and exports all follow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from compute.arc.trims import LONGEST_HOLD, trim_limits
from compute.audio.arrangement import Structure
from compute.audio.library import BundledTrack
from compute.edit import PLAIN, Edit, Finish
from compute.files import content_key
from compute.render.finishing.film import finished
from compute.render.finishing.pace import Shot
from compute.render.text.captions import cues
from compute.render.timeline import RECIPE, Music, Segment, Timeline, frame_size
from storyapp.models import Clip, Collection, Track
from storyapp.services.editing.edits import clips_by_id
from storyapp.services.editing.music import track_of
from storyapp.services.editing.segments import segments_of
from storyapp.services.editing.subjects import framed_segments
from storyapp.services.media.originals import original_path


def timeline_of(edit: Edit, collection: Collection) -> Timeline:
    """Opens no file, so it works while originals are missing."""
    clips = clips_by_id(collection, edit.clip_ids)
    return _timeline(edit, collection, clips, framed_segments(edit, clips))


def unframed_timeline(edit: Edit, collection: Collection) -> Timeline:
    """For lengths, sound, captions and cards. The subjects are left out, since they are slow to read."""
    clips = clips_by_id(collection, edit.clip_ids)
    return _timeline(edit, collection, clips, list(segments_of(edit.clips, clips)))


def _timeline(
    edit: Edit, collection: Collection, clips: Mapping[int, Clip], segments: Sequence[Segment]
) -> Timeline:
    finish = edit.finish
    track = track_of(finish.music, collection) if finish.music else None
    timeline = Timeline(
        segments,
        *frame_size(finish.shape, finish.resolution),
        fit=finish.fit,
        dissolve=finish.dissolves,
        captions=finish.captions,
        music=Music(track.path, track.digest) if track else None,
    )
    shown = [clips[part.id] for part in edit.clips]
    pairs = zip(edit.clips, shown, strict=True)
    shots = [
        Shot(trim_limits(clip)[1], LONGEST_HOLD if clip.is_photo else None, part.emphasis)
        for part, clip in pairs
    ]
    return finished(timeline, edit, shots, _structure(track, finish) if track else None)


def _structure(track: Track | BundledTrack, finish: Finish) -> Structure:
    """The plain style plays a person's own music from its start, and does not rearrange it."""
    is_kept_whole = isinstance(track, Track) and finish.style == PLAIN
    return replace(track.structure, closes=()) if is_kept_whole else track.structure


def shown_ranges(edit: Edit, collection: Collection) -> list[tuple[float, float]]:
    """The seconds of each part that the film shows, from one cut to the next. A style moves their ends."""
    if edit.finish.style == PLAIN:
        return [(part.start, part.end) for part in edit.clips]
    film = unframed_timeline(edit, collection)
    rows = zip(film.segments, film.frames, pairwise([0, *film.cuts]), strict=True)
    return [
        (
            round(each.start + (first - shown.start) / film.fps, 3),
            min(each.end, round(each.start + (last - shown.start) / film.fps, 3)),
        )
        for each, shown, (first, last) in rows
    ]


def timeline_from_originals(edit: Edit, collection: Collection) -> Timeline:
    """Refuses an edit whose originals are not where they were."""
    for clip in clips_by_id(collection, edit.clip_ids).values():
        original_path(clip)
    return timeline_of(edit, collection)


def film_name(edit: Edit, collection: Collection) -> str:
    """Burnt-in captions follow the transcripts, which a person can correct."""
    burnt = cues(unframed_timeline(edit, collection)) if edit.finish.captions and edit.clips else []
    return f"{content_key(RECIPE, edit.appearance, [cue.text for cue in burnt])}.mp4"
