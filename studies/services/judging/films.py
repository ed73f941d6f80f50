"""Stories and videos as a judge sees them. Frames are taken once and kept."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from compute.edit import Edit, Part
from compute.files import written_by_rename
from compute.judging.film import Conditioning, JudgedFilm, JudgedShot
from compute.progress import Progress, tracked
from compute.video.frames import CachedFrames, frame_times, sample_frames, save_frames
from storyapp.models import Clip
from storyapp.services.media.frames import clip_frames, part_excerpt
from studies.models import Stimulus, StudyMedia

FRAMES_PER_SHOT = 3
MAX_SHOTS = 24
# A short video is seen in this many equal parts, since one frame would show nothing of its motion.
EQUAL_PARTS = 6
TYPICAL_SHOT_SECONDS = 4
# Title cards and gaps between shots, which are not part of the story.
EMPTY_FLAGS = {"black", "blank"}


def edit_film(edit: Edit, clips: Mapping[int, Clip], title: str) -> JudgedFilm:
    """Its frames exist once `take_story_frames` has run."""
    return JudgedFilm(title, tuple(_part_shot(clips[part.id], part) for part in edit.clips))


def take_story_frames(edits: Iterable[Edit], clips: Mapping[int, Clip], progress: Progress) -> None:
    """From the seconds that each story shows. A clip's own frames span the whole clip."""
    wanted = [_part_frames(clips[part.id], part) for edit in edits for part in edit.clips]
    missing = [frames for frames in wanted if not all(path.exists() for path in frames.paths)]
    for frames in tracked(missing, "Taking frames", progress):
        frames.take()


def _part_frames(clip: Clip, part: Part) -> CachedFrames:
    return clip_frames(clip, part_excerpt(clip, part), FRAMES_PER_SHOT)


def _part_shot(clip: Clip, part: Part) -> JudgedShot:
    return JudgedShot(clip.key, tuple(_part_frames(clip, part).paths), clip.description, (clip.pk,))


def video_film(stimulus: Stimulus) -> JudgedFilm:
    """Until `cut_videos` has run, its number of shots is a guess, which serves for an estimate."""
    index = _shots_index(stimulus)
    if index.exists():
        numbers = json.loads(index.read_bytes())
    else:
        numbers = range(min(MAX_SHOTS, 1 + int(stimulus.seconds / TYPICAL_SHOT_SECONDS)))
    return JudgedFilm(
        stimulus.shown_title, tuple(_video_shot(stimulus, number) for number in numbers), stimulus.item
    )


def continuous_film(stimulus: Stimulus) -> JudgedFilm:
    """Its frames, and those of `conditioning_of`, exist once `take_even_frames` has run."""
    frames, each = _even_frames(stimulus), 1 if stimulus.is_still else FRAMES_PER_SHOT
    shots = (JudgedShot(frames[at].stem, frames[at : at + each]) for at in range(0, len(frames), each))
    return JudgedFilm(stimulus.shown_title, tuple(shots), stimulus.item, is_continuous=True)


def conditioning_of(stimulus: Stimulus) -> Conditioning:
    frames = _even_frames(stimulus.shown_reference) if stimulus.shown_reference else ()
    return Conditioning(stimulus.prompt, frames[FRAMES_PER_SHOT // 2 :: FRAMES_PER_SHOT] or frames)


def take_even_frames(files: Iterable[StudyMedia], progress: Progress) -> None:
    missing = [media for media in dict.fromkeys(files) if not _even_frames(media)[-1].exists()]
    for media in tracked(missing, "Taking frames", progress):
        paths = _even_frames(media)
        save_frames(sample_frames(media.own_path, frame_times(0, media.seconds, len(paths))), paths)


def _even_frames(media: StudyMedia) -> tuple[Path, ...]:
    count = 1 if media.is_still else EQUAL_PARTS * FRAMES_PER_SHOT
    return tuple(_shots_index(media).with_name(f"{media.token}-even-{at}.jpg") for at in range(count))


def cut_videos(stimuli: Iterable[Stimulus], progress: Progress) -> None:
    from compute.video.scan import scan

    uncut = [stimulus for stimulus in stimuli if not _shots_index(stimulus).exists()]
    for stimulus in tracked(uncut, "Cutting videos into shots", progress):
        is_empty = []
        for number, shot in enumerate(scan(stimulus.own_path)):
            save_frames(shot.frames[1:-1], _video_shot(stimulus, number).frames)
            is_empty.append(not EMPTY_FLAGS.isdisjoint(shot.flags))
        numbers = [number for number, empty in enumerate(is_empty) if not empty] or [0]
        count = min(len(numbers), MAX_SHOTS)
        with written_by_rename(_shots_index(stimulus)) as scratch:
            scratch.write_text(json.dumps([numbers[n * len(numbers) // count] for n in range(count)]))


def _shots_index(media: StudyMedia) -> Path:
    return media.study.folder / "judged-frames" / f"{media.token}.json"


def _video_shot(stimulus: Stimulus, number: int) -> JudgedShot:
    key, folder = f"{stimulus.token}-{number}", _shots_index(stimulus).parent
    frames = tuple(folder / f"{key}-{index}.jpg" for index in range(FRAMES_PER_SHOT))
    return JudgedShot(key, frames, clip_ids=tuple(stimulus.clip_ids))
