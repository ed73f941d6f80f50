"""Renders the film that benchmarks.photo_film describes with one ffmpeg command, in its own environment."""

import json
import os
import subprocess
import sys
import time

from imageio_ffmpeg import get_ffmpeg_exe

ZOOM = 0.1

film = json.loads(sys.argv[1])
(width, height), fps, shots = film["size"], film["fps"], film["shots"]
large = f"{film['enlargement'] * width}:{film['enlargement'] * height}"
inputs, filters, joined = [], [], "[shot0]"
for number, shot in enumerate(shots):
    count = shot["stop"] - shot["start"]
    inputs += ["-i", shot["path"]]
    filters.append(
        f"[{number}:v]scale={large}:force_original_aspect_ratio=increase,crop={large},format=yuv420p,setsar=1,"
        f"zoompan=z=1+{ZOOM}*on/{count}:x=(iw-iw/zoom)/2:y=(ih-ih/zoom)/2:d={count}:s={width}x{height}:fps={fps}"
        f"[shot{number}]"
    )
    if number:
        overlap = (shots[number - 1]["stop"] - shot["start"]) / fps
        filters.append(f"{joined}[shot{number}]xfade=fade:{overlap}:{shot['start'] / fps}[joined{number}]")
        joined = f"[joined{number}]"
seconds = shots[-1]["stop"] / fps
filters.append(f"{joined}fade=out:st={seconds - film['fade']}:d={film['fade']},format=yuv420p[picture]")
filters.append(f"[{len(shots)}:a]atrim=0:{seconds},afade=out:st={seconds - 2}:d=2[sound]")
command = [get_ffmpeg_exe(), "-v", "error", "-nostdin", *inputs, "-stream_loop", "-1", "-i", film["music"]]
command += ["-filter_complex", ";".join(filters), "-map", "[picture]", "-map", "[sound]", "-r", str(fps)]
command += ["-c:v", "libx264", *film["x264"], "-c:a", "aac", "-ar", "48000", "-movflags", "faststart"]

wall, cpu = time.perf_counter(), sum(os.times()[:4])
subprocess.run([*command, film["out"]], check=True)
print(json.dumps({"wall": time.perf_counter() - wall, "cpu": sum(os.times()[:4]) - cpu}))
