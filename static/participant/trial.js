// One trial: answering opens once its stills have loaded and its videos have played, together or in turn.
import { fit } from "./layout.js";
import { Player } from "./player.js";
import { preload, keepOnly } from "./preload.js";
import { Still } from "./still.js";
import { Together } from "./together.js";

export class Trial {
  #listeners = new AbortController();
  #hiddenSeconds = 0;
  #hiddenSince = document.hidden ? performance.now() : null;

  constructor(main) {
    this.main = main;
    this.grid = main.querySelector(".players");
    this.status = main.querySelector("[data-status]");
    this.upcoming = this.grid.dataset.upcoming.split(" ").filter(Boolean);
    this.fit();
    const all = (selector) => [...this.grid.querySelectorAll(selector)];
    const together = main.querySelector(".together");
    this.players = [
      ...all("img").map((image) => new Still(image, this)),
      ...(together
        ? [new Together(together, all("video"), this)]
        : all("video").map((video) => new Player(video.closest(".player"), video, this))),
    ];
    keepOnly([...all("[data-source]").map((each) => each.dataset.source), ...this.upcoming]);
    const { signal } = this.#listeners;
    this.grid.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
    document.addEventListener("visibilitychange", () => this.#onVisibility(), { signal });
    this.refresh();
  }

  fit() {
    fit(this.grid);
  }

  // A phrase in the study's language.
  say(key, name = "") {
    return this.status.dataset[key].split("{name}").join(name);
  }

  #onVisibility() {
    if (document.hidden) {
      this.#hiddenSince ??= performance.now();
      this.pauseAll();
    } else if (this.#hiddenSince !== null) {
      this.#hiddenSeconds += (performance.now() - this.#hiddenSince) / 1000;
      this.#hiddenSince = null;
    }
  }

  pauseAll() {
    for (const player of this.players) player.pause();
  }

  // Waits for the videos on show, so that the next ones never compete with them for the connection.
  preloadWhenIdle() {
    if (this.players.every((player) => player.isLoaded)) this.upcoming.forEach(preload);
  }

  refresh() {
    const next = this.players.find((player) => !player.isWatched);
    for (const player of this.players) player.draw({ allowed: player.isWatched || player === next });
    const failure = this.players.find((player) => player.failure)?.failure;
    if (failure) this.main.querySelector("[data-skip]").open = true;
    this.main.querySelector("[data-answer] > fieldset").disabled = Boolean(next);
    const text = this.say(failure ?? (!next ? "answerNow" : next.button ? "watch" : "loading"), next?.name);
    if (this.status.textContent !== text) this.status.textContent = text;
  }

  // Leads keyboard and phone users on to whatever comes next.
  onFirstWatched({ keepsPlaying = false } = {}) {
    this.refresh();
    const next = this.players.find((player) => !player.isWatched);
    if (next) {
      next.section?.scrollIntoView({ block: "nearest" });
      next.button?.focus();
    } else {
      this.main.querySelector("[data-answer]").focus({ preventScroll: true });
      if (!keepsPlaying) this.main.querySelector("[data-answer] .card").scrollIntoView({ block: "nearest" });
    }
  }

  evidence() {
    const total = (name) => this.players.reduce((sum, player) => sum + (player[name] ?? 0), 0);
    return {
      watch_seconds: total("watchSeconds").toFixed(2),
      replays: total("replays"),
      stalls: total("stalls"),
      hidden_seconds: this.#hiddenSeconds.toFixed(2),
      window_width: innerWidth,
      window_height: innerHeight,
      shown_height: this.grid.querySelector("[data-judged] [data-source]").offsetHeight,
    };
  }

  stop() {
    this.#listeners.abort();
    for (const player of this.players) player.release();
  }
}
