// One video. It has no seek bar, and it starts only from a tap: iPhones block any other way.
import { preloaded } from "./preload.js";

// A player may report its last frame a moment short of the end.
const SLACK_SECONDS = 0.3;

function coveredSeconds(ranges) {
  return Array.from({ length: ranges.length }, (_, i) => ranges.end(i) - ranges.start(i)).reduce((a, b) => a + b, 0);
}

export class Player {
  watchSeconds = 0;
  replays = 0;
  stalls = 0;
  isWatched = false;
  isLoaded = false;
  #position = 0;
  #isRunning = false;
  #listeners = new AbortController();

  constructor(section, trial) {
    Object.assign(this, { section, trial, name: section.dataset.name });
    this.video = section.querySelector("video");
    this.button = section.querySelector("button");
    this.bar = section.querySelector("progress");
    this.source = this.video.dataset.source;
    this.#listen();
    this.video.src = preloaded(this.source) ?? this.source;
  }

  #listen() {
    const on = (names, handler, target = this.video) => {
      for (const name of names.split(" ")) target.addEventListener(name, handler, { signal: this.#listeners.signal });
    };
    on("click", () => this.#toggle(), this.button);
    on("click", () => this.button.click());
    on("contextmenu", (event) => event.preventDefault());
    on("play pause error", () => this.trial.refresh());
    on("playing", () => (this.#isRunning = true));
    on("seeking", () => {
      this.#isRunning = false;
      this.#position = this.video.currentTime;
    });
    on("waiting", () => (this.stalls += this.#isRunning ? 1 : 0));
    on("timeupdate", () => this.#onTime());
    on("progress canplaythrough timeupdate", () => this.#onBuffered());
    on("ratechange", () => (this.video.playbackRate = 1));
    on("ended", () => this.#onEnded());
  }

  #toggle() {
    const { video } = this;
    if (!video.paused && !video.error) return video.pause();
    this.trial.pauseAll();
    if (video.error) video.load();
    else if (video.ended) {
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

  #onBuffered() {
    const { buffered, duration } = this.video;
    this.isLoaded ||= buffered.length > 0 && buffered.end(buffered.length - 1) >= duration - SLACK_SECONDS;
    this.trial.preloadWhenIdle();
  }

  #onEnded() {
    if (this.isWatched || coveredSeconds(this.video.played) < this.video.duration - SLACK_SECONDS) return;
    this.isWatched = true;
    this.trial.onFirstWatched();
  }

  draw({ allowed }) {
    const { paused, ended, error } = this.video;
    const verb = error ? "Retry" : ended ? "Replay" : paused ? "Play" : "Pause";
    this.button.textContent = `${verb} ${this.name}`;
    this.button.disabled = !allowed;
    this.button.classList.toggle("primary", allowed && !this.isWatched);
  }

  release() {
    this.#listeners.abort();
    this.video.removeAttribute("src");
    this.video.load();
  }
}
