// One video. It has no seek bar, and it starts only from a tap: iPhones block any other way.
import { hasEnded, isPlayedThrough } from "./media.js";
import { Playback } from "./playback.js";

export class Player extends Playback {
  #position = 0;
  #isRunning = false;

  constructor(section, video, trial) {
    super(section, section, [video], trial);
    this.video = video;
    this.on("play pause error", () => trial.refresh());
    this.on("playing", () => (this.#isRunning = true));
    this.on("seeking", () => {
      this.#isRunning = false;
      this.#position = video.currentTime;
    });
    this.on("waiting", () => (this.stalls += this.#isRunning ? 1 : 0));
    this.on("timeupdate", () => this.#onTime());
    this.on("timeupdate ended", () => hasEnded(video) && this.#onEnded());
  }

  toggle() {
    const { video } = this;
    if (!video.paused && !video.error) return video.pause();
    this.trial.pauseAll();
    if (video.error) video.load();
    else if (hasEnded(video)) {
      this.replays += 1;
      this.#position = video.currentTime = 0;
    }
    // A failure also fires the error event, and a pause may overtake the start.
    video.play().catch(() => {});
    this.trial.refresh();
  }

  #onTime() {
    const { currentTime, duration, seeking } = this.video;
    if (!seeking) this.watchSeconds += Math.max(0, currentTime - this.#position);
    this.#position = currentTime;
    this.bar.value = currentTime / duration || 0;
  }

  #onEnded() {
    // A browser that does not report the end does not pause there either.
    this.pause();
    if (this.isWatched || !isPlayedThrough(this.video)) return;
    this.isWatched = true;
    this.trial.onFirstWatched();
  }

  pause() {
    this.video.pause();
  }

  get verb() {
    return hasEnded(this.video) ? "replay" : this.video.paused ? "play" : "pause";
  }
}
