"""Cuts files into clips, several at once. The threads here never touch the database."""

import math
import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import nullcontext
from pathlib import Path
from threading import Semaphore
from typing import NamedTuple

from compute.audio.voice import file_speech
from compute.capture.record import Capture
from compute.errors import UserError
from compute.files import file_digest
from compute.memory import release_memory
from compute.models.hub import MEGABYTE
from compute.progress import Progress
from compute.signals.quality import Quality, quality_of
from compute.signals.voice import Voice, voices_in
from compute.speech.transcript import Speech
from compute.video.frames import save_frames
from compute.video.probe import probe
from compute.video.scan import scan
from storyapp.models import Clip, Collection, Source
from storyapp.services.media.frames import clip_frames
from storyapp.services.media.originals import FileLocation, file_location
from storyapp.services.signals.clip_fields import voice_fields

# Counted in bytes rather than files, so that the bar moves during one long video too.
STAGE = "Cutting footage into clips (MB)"
FILES_AT_ONCE = min(4, os.cpu_count() or 1)
# Each open 4K video holds about 400 MB.
LARGE_VIDEO_PIXELS, LARGE_VIDEOS_AT_ONCE = 2560 * 1440, 2
# Files are handed over together, since saving a photo alone takes a third as long as reading it.
BATCH_FILES, BATCH_SECONDS = 64, 0.5


class CutFile(NamedTuple):
    """Unsaved rows. Content that the collection already holds is not decoded, and has no clips here."""

    place: FileLocation
    source: Source
    capture: Capture
    clips: list[tuple[Clip, Quality]]
    voices: list[Voice]


def cut_files(
    collection: Collection, paths: Sequence[Path], progress: Progress
) -> Generator[dict[Path, Future[CutFile]], None, None]:
    """Yield the futures that are done, in batches. Closing the generator stops the work."""
    cutter = _FileCutter(collection)
    sizes = {path: _size(path) for path in paths}
    total, finished = math.ceil(sum(sizes.values()) / MEGABYTE) or 1, 0
    waiting = deque(paths)
    running: dict[Path, Future[CutFile]] = {}
    with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < BATCH_FILES:
                    path = waiting.popleft()
                    running[path] = pool.submit(cutter.cut, path)
                under_way = sum(sizes[path] * cutter.shares.get(path, 0) for path in running)
                progress(STAGE, min(int((finished + under_way) / MEGABYTE), total - 1), total)
                wait(running.values(), timeout=BATCH_SECONDS)
                if done := [path for path, future in running.items() if future.done()]:
                    finished += sum(sizes[path] for path in done)
                    yield {path: running.pop(path) for path in done}
        finally:
            cutter.is_stopped = True
            pool.shutdown(cancel_futures=True)
    if cutter.has_cut_large_video:
        release_memory()
    if paths:
        progress(STAGE, total, total)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        # Cutting it will give the reason.
        return 0


class _FileCutter:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.known_digests = set(collection.sources.values_list("digest", flat=True))
        self.shares: dict[Path, float] = {}
        self.is_stopped = self.has_cut_large_video = False
        self.large_videos = Semaphore(LARGE_VIDEOS_AT_ONCE)

    def cut(self, path: Path) -> CutFile:
        place = file_location(path)
        # Probing comes first, so that a file past the limits is refused before it is read through.
        media = probe(path)
        source = Source(
            collection=self.collection,
            digest=file_digest(path),
            is_photo=media.is_photo,
            width=media.width,
            height=media.height,
            captured_at=media.captured_at,
            **place,
        )
        if source.digest in self.known_digests:
            return CutFile(place, source, media.capture, [], [])
        speech = file_speech(path) if media.has_audio else Speech()
        is_large = not media.is_photo and media.width * media.height > LARGE_VIDEO_PIXELS
        with self.large_videos if is_large else nullcontext():
            self.has_cut_large_video |= is_large
            clips = list(self._clips(path, source, media.duration, speech))
        voices = voices_in(speech, [(clip.start, clip.end) for clip, _ in clips])
        for (clip, _), voice in zip(clips, voices, strict=True):
            vars(clip).update(voice_fields(clip, voice))
        return CutFile(place, source, media.capture, clips, voices)

    def _clips(
        self, path: Path, source: Source, duration: float, speech: Speech
    ) -> Iterator[tuple[Clip, Quality]]:
        for shot in scan(path, speech):
            if self.is_stopped:
                raise UserError("The work was stopped.")
            quality = quality_of(shot)
            clip = Clip(collection=self.collection, source=source, start=shot.start, end=shot.end, **quality)
            save_frames(shot.frames, clip_frames(clip).paths)
            self.shares[path] = shot.end / duration
            yield clip, quality
