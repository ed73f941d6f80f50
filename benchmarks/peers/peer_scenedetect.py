"""Run by `benchmarks.shots` in the peer's own environment. Prints its cuts and times as JSON."""

import json
import sys
import time

from scenedetect import AdaptiveDetector, detect

wall, cpu = time.perf_counter(), time.process_time()
scenes = detect(sys.argv[1], AdaptiveDetector())
wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
print(json.dumps({"gaps": [[start.seconds] * 2 for start, _ in scenes[1:]], "wall": wall, "cpu": cpu}))
