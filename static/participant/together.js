// Muted videos that play in step and loop. A shorter one rests on its last frame until the longest ends.
//
// A video that gets ahead waits for the others. So no frame is skipped, and none plays at another speed.
import { hasEnded, isPlayedThrough } from "./media.js";
import { Playback } from "./playback.js";

const TICK_MILLISECONDS = 40;
// The leads, in seconds, at which a video is held and let go again.
const HOLD = 0.12;
const RELEASE = 0.04;

export class Together extends Playback {
  #position = 0;
  #timer = null;

  constructor(controls, videos, trial) {
    super(controls.parentElement, controls, videos, trial);
    this.on("error", () => this.pause());
    this.on("waiting", ({ target }) => (this.stalls += target.currentTime > 0 ? 1 : 0));
  }

  toggle() {
    if (this.#timer) return this.pause();
    if (this.failure) {
      for (const video of this.videos) video.load();
      this.#position = 0;
    }
    this.section.scrollIntoView({ block: "nearest" });
    this.#timer = setInterval(() => this.#tick(), TICK_MILLISECONDS);
    // All start within the tap, which a phone that is saving power requires.
    for (const video of this.videos) if (!hasEnded(video)) this.#play(video);
    this.trial.refresh();
  }

  #play(video) {
    // Any other failure fires the error event, or is a pause that overtook the start.
    video.play().catch(({ name }) => name === "NotAllowedError" && this.pause());
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    for (const video of this.videos) video.pause();
    this.trial.refresh();
  }

  #tick() {
    const moving = this.videos.filter((video) => !hasEnded(video));
    const length = Math.max(...this.videos.map((video) => video.duration || 0));
    const time = Math.min(length, ...moving.map((video) => video.currentTime));
    this.watchSeconds += Math.max(0, time - this.#position);
    this.#position = Math.max(time, this.#position);
    this.bar.value = time / length || 0;
    for (const video of moving) this.#keepInStep(video, video.currentTime - time);
    if (!moving.length) this.#loop();
  }

  #keepInStep(video, lead) {
    if (lead > HOLD) video.pause();
    else if (video.paused && lead < RELEASE) this.#play(video);
  }

  #loop() {
    if (this.isWatched) this.replays += 1;
    else if (this.videos.every(isPlayedThrough)) {
      this.isWatched = true;
      this.trial.onFirstWatched({ keepsPlaying: true });
    }
    this.#position = 0;
    for (const video of this.videos) {
      video.currentTime = 0;
      this.#play(video);
    }
  }

  get verb() {
    return this.#timer ? "pause" : "play";
  }

  release() {
    clearInterval(this.#timer);
    super.release();
  }
}
