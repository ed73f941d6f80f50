"""Renders the story that benchmarks.render describes, as MoviePy's guide does, in the peer's environment."""

import json
import os
import sys
import time

from moviepy import (
    AudioFileClip,
    CompositeAudioClip,
    CompositeVideoClip,
    TextClip,
    VideoClip,
    VideoFileClip,
    afx,
    concatenate_videoclips,
    vfx,
)


def shot(video: VideoClip, clip: dict, story: dict) -> VideoClip:
    (width, height), video = story["size"], video.subclipped(clip["start"], clip["end"])
    video = video.cropped(x_center=video.w / 2, y_center=video.h / 2, width=width, height=height)
    if not story["is_finished"]:
        return video
    caption = TextClip(text=clip["narration"], font_size=34, color="white", bg_color=(0, 0, 0, 150))
    caption = caption.with_duration(video.duration - 2 * story["dissolve"]).with_start(story["dissolve"])
    captioned = CompositeVideoClip([video, caption.with_position(("center", height - 100))], use_bgclip=True)
    return captioned.with_duration(video.duration).with_audio(video.audio)


def finished(shots: list[VideoClip], story: dict) -> VideoClip:
    card = TextClip(text=story["title"], font_size=72, color="white", bg_color="black", size=story["size"])
    shots = [each.with_effects([vfx.CrossFadeIn(story["dissolve"])]) for each in shots]
    film = concatenate_videoclips(
        [card.with_duration(story["title_seconds"]), *shots], "compose", padding=-story["dissolve"]
    )
    fades = [afx.MultiplyVolume(0.25), afx.AudioFadeIn(0.5), afx.AudioFadeOut(2)]
    music = AudioFileClip(story["music"]).subclipped(0, film.duration).with_effects(fades)
    return film.with_audio(CompositeAudioClip([film.audio, music]))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


story = json.loads(sys.argv[1])
wall, cpu = time.perf_counter(), cpu_seconds()
# FFmpeg scales as it reads, which is MoviePy's quickest way.
videos = [VideoFileClip(clip["path"], target_resolution=clip["scaled_to"]) for clip in story["clips"]]
shots = [shot(*pair, story) for pair in zip(videos, story["clips"], strict=True)]
film = finished(shots, story) if story["is_finished"] else concatenate_videoclips(shots)
film.write_videofile(
    story["out"],
    fps=story["fps"],
    preset=story["preset"],
    ffmpeg_params=story["ffmpeg_params"],
    audio_codec="aac",
    audio_fps=48_000,
    audio_bitrate="160k",
    temp_audiofile=story["out"] + ".m4a",
    logger=None,
)
for video in videos:
    video.close()
print(json.dumps({"wall": time.perf_counter() - wall, "cpu": cpu_seconds() - cpu}))
