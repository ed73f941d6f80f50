// What the players of videos share: the evidence that they count, their listeners and their button.
import { attach, detach, isBuffered } from "./media.js";

export class Playback {
  watchSeconds = 0;
  replays = 0;
  stalls = 0;
  isWatched = false;
  isLoaded = false;
  #listeners = new AbortController();

  /** `controls` holds the button and the progress bar. A subclass has `toggle`, `pause` and the button's `verb`. */
  constructor(section, controls, videos, trial) {
    Object.assign(this, { section, videos, trial, name: controls.dataset.name });
    this.button = controls.querySelector("button");
    this.bar = controls.querySelector("progress");
    this.on("click", () => this.toggle(), [this.button]);
    this.on("click", () => this.button.click());
    this.on("ratechange", ({ target }) => (target.playbackRate = 1));
    this.on("progress canplaythrough timeupdate", () => {
      this.isLoaded ||= videos.every(isBuffered);
      trial.preloadWhenIdle();
    });
    videos.forEach(attach);
  }

  on(names, handler, targets = this.videos) {
    for (const target of targets) {
      for (const name of names.split(" ")) target.addEventListener(name, handler, { signal: this.#listeners.signal });
    }
  }

  get failure() {
    return this.videos.some((video) => video.error) ? "videoFailed" : null;
  }

  draw({ allowed }) {
    this.button.textContent = this.trial.say(this.failure ? "retry" : this.verb, this.name);
    this.button.disabled = !allowed;
    this.button.classList.toggle("primary", allowed && !this.isWatched);
  }

  release() {
    this.#listeners.abort();
    this.videos.forEach(detach);
  }
}
