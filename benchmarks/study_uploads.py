"""How much does a study's conversion of an upload lose, and what does it cost?

The uploads are 16 frames from the first two seconds of every tenth file in the album, 512 pixels on the long
side, saved in each format that generators write. Each is decoded before and after it is prepared, and the
PSNR of its luma is taken over all frames. H.264 is kept, so its frames must be the very same.
Usage: python -m benchmarks.study_uploads
"""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image, ImageSequence

from benchmarks.support.reporting import figure
from benchmarks.support.scratch_home import footage_folder
from compute.material.prepare import prepare
from compute.testing.media import read_pictures, write_frames
from compute.video.decode import frames_at
from compute.video.picture import even

FPS, FRAMES, SIDE = 8, 16, 512
VIDEO_FORMATS = {
    "H.264": ("mp4", "libx264", {}),
    "VP9": ("webm", "libvpx-vp9", {"crf": "24", "b": "0", "cpu-used": "8"}),
    "MPEG-4": ("mp4", "mpeg4", {"qmin": "3", "qmax": "3"}),
}
ANIMATIONS = {"GIF": "gif", "WebP": "webp"}
LUMA = np.array([0.2126, 0.7152, 0.0722], np.float32)


def saved(name: str, frames: list[Image.Image], folder: Path) -> tuple[Path, list[np.ndarray]]:
    """The upload, and its frames as another program decodes them."""
    if name in VIDEO_FORMATS:
        suffix, codec, options = VIDEO_FORMATS[name]
        path = write_frames(
            folder / f"in.{suffix}", map(np.asarray, frames), fps=FPS, codec=codec, options=options
        )
        return path, read_pictures(path)
    path = folder / f"in.{ANIMATIONS[name]}"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1000 // FPS)
    with Image.open(path) as animation:
        return path, [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(animation)]


def main() -> None:
    clips = []
    for path in sorted(footage_folder("album").iterdir())[::10]:
        frames = frames_at(path, [number / FPS for number in range(FRAMES)], SIDE)
        clips.append([frame.crop((0, 0, *even(frame.size))) for frame in frames])
    for name in (*VIDEO_FORMATS, *ANIMATIONS):
        errors, growth, seconds = [], [], 0.0
        for frames in clips:
            with tempfile.TemporaryDirectory() as folder:
                upload, before = saved(name, frames, Path(folder))
                started = time.process_time()
                out, _ = prepare(upload, Path(folder, "out"))
                seconds += time.process_time() - started
                errors.append(
                    float(np.mean((np.array(before) @ LUMA - np.array(read_pictures(out)) @ LUMA) ** 2))
                )
                growth.append(out.stat().st_size / upload.stat().st_size)
        if name == "H.264":
            figure(
                f"{name}: of {len(clips)} uploads, those with a changed pixel",
                np.count_nonzero(errors),
                at_most=0,
            )
        else:
            psnr = 10 * np.log10(255**2 / np.array(errors))
            figure(f"{name}: median luma PSNR", float(np.median(psnr)), "dB")
            figure(f"{name}: lowest luma PSNR", float(psnr.min()), "dB", at_least=40)
        figure(f"{name}: median size against the upload's", median(growth), "x")
        figure(f"{name}: CPU time for an upload", seconds / len(clips), "s")


if __name__ == "__main__":
    main()
