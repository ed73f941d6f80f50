"""Is a finished film's sound at the right loudness, free of seams, and in time with its cuts?

Each bundled track is put under a calm film of 18 photos and about 61 s, and the encoded sound is measured.
Loudness and true peak come from FFmpeg's meter. At each join, the level's step is the difference between the
second before and the second after, and the click is the highest sample above 6 kHz in the crossfade. Both are
set against the largest at the film's other bar lines. The peer plays the track again from its start. The
beats are found anew in the film's sound, by the tracker that is used for a person's own music.
Usage: python -m benchmarks.finish
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from PIL import Image
from scipy.signal import butter, sosfilt

from benchmarks.support.reporting import figure
from compute.audio.arrangement import CROSSFADE_SECONDS, played_at, repeated
from compute.audio.beats import find_beats, onset_strengths
from compute.audio.decode import SAMPLE_RATE, audio_frames, read_audio
from compute.audio.library import BundledTrack, bundled_tracks
from compute.edit import Edit, Finish, Part
from compute.render.cache import open_cache
from compute.render.finishing.film import finished
from compute.render.finishing.pace import Shot
from compute.render.finishing.styles import STYLES
from compute.render.sound.soundtrack import soundtrack
from compute.render.timeline import Music, Segment, Timeline
from compute.video.filters import filtered

PHOTOS, SECONDS = 18, 3.4
SEAM_DB = 3
NEAR_BEAT_SECONDS = 0.05


def film_with(track: BundledTrack, photo: Path) -> Timeline:
    finish = Finish(style="calm", music=track.key, **STYLES["calm"].settings)
    emphases = np.random.default_rng(0).uniform(0.7, 1.4, PHOTOS)
    timeline = Timeline([Segment(photo, 0, SECONDS)] * PHOTOS, dissolve=True, music=Music(track.path))
    edit = Edit("", [Part(0, 0, SECONDS)] * PHOTOS, finish)
    return finished(timeline, edit, [Shot(30, 6, each) for each in emphases], track.structure)


def sound_of(film: Timeline, folder: Path) -> list[np.ndarray]:
    with open_cache(folder) as cache:
        return list(read_audio(soundtrack(film, cache), 0, round(film.seconds * SAMPLE_RATE)))


def loudness_and_peak(blocks: list[np.ndarray]) -> tuple[float, float]:
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=SAMPLE_RATE, format="fltp", layout="stereo")
    graph.link_nodes(
        source, graph.add("ebur128", metadata="1", peak="true"), graph.add("abuffersink")
    ).configure()
    *_, last = (frame.metadata for frame in filtered(audio_frames(blocks), graph) if frame.metadata)
    return float(last["lavfi.r128.I"]), 20 * np.log10(float(last["lavfi.r128.true_peak"]))


def has_seam(film: Timeline, track: BundledTrack, blocks: list[np.ndarray]) -> bool:
    assert film.music
    samples = np.concatenate(blocks, axis=1).mean(axis=0)
    treble = np.abs(sosfilt(butter(4, 6000, "highpass", fs=SAMPLE_RATE, output="sos"), samples))

    def part(values: np.ndarray, start: float, end: float) -> np.ndarray:
        return values[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]

    def step_and_click(time: float) -> tuple[float, float]:
        before, after = (np.mean(part(samples, start, start + 1) ** 2) for start in (time - 1, time))
        click = part(treble, time - CROSSFADE_SECONDS - 0.01, time + 0.01).max()
        return abs(10 * np.log10(after / before)), 20 * np.log10(click)

    joins = [each.at for each in film.music.passages[1:] if each.at < film.seconds - 2]
    bars = [
        each for each in played_at(track.structure.bars, film.music.passages) if 1 < each < film.seconds - 4
    ]
    others = [bar for bar in bars if min(abs(bar - join) for join in joins) > 1]
    at_joins, elsewhere = (np.max(list(map(step_and_click, times)), axis=0) for times in (joins, others))
    return bool((at_joins - elsewhere > SEAM_DB).any())


def share_on_beat(film: Timeline, blocks: list[np.ndarray]) -> float:
    errors = np.subtract.outer(np.array(film.cuts[:-1]) / film.fps, find_beats(onset_strengths(blocks)))
    return float(np.mean(np.abs(errors).min(axis=1, initial=1) <= NEAR_BEAT_SECONDS))


def main() -> None:
    rows = []
    suggested = [each for style in STYLES.values() for mood in style.music for each in style.tracks_for(mood)]
    with TemporaryDirectory() as name:
        Image.new("RGB", (16, 9)).save(photo := Path(name, "photo.png"))
        for track in bundled_tracks().values():
            film, cache = film_with(track, photo), Path(name, "cache")
            again = replace(
                film, music=Music(track.path, passages=repeated(track.structure.seconds, film.seconds))
            )
            blocks = sound_of(film, cache)
            seams = has_seam(film, track, blocks), has_seam(again, track, sound_of(again, cache))
            rows.append((*loudness_and_peak(blocks), *seams, share_on_beat(film, blocks), track in suggested))
            print(track.key, *(f"{value:.2f}" for value in rows[-1]))
    loudness, peaks, seams, restart_seams, on_beat, is_suggested = np.transpose(rows)
    figure("Lowest loudness", loudness.min(), "LUFS", at_least=-20)
    figure("Highest loudness", loudness.max(), "LUFS", at_most=-14)
    figure("Highest true peak", peaks.max(), "dBTP", at_most=0)
    figure(f"Of {len(rows)} tracks, those with a seam", seams.sum(), "tracks")
    figure("Those with a seam when played again from the start", restart_seams.sum(), "tracks")
    figure(
        f"Cuts on a beat, in the {is_suggested.sum():.0f} suggested tracks",
        100 * on_beat[is_suggested > 0].mean(),
        "%",
    )
    figure("Cuts on a beat, in the others", 100 * on_beat[is_suggested == 0].mean(), "%")


if __name__ == "__main__":
    main()
