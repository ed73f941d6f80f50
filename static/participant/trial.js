// One trial: its videos play in turn, and answering opens once all have been watched.
import { Player } from "./player.js";
import { preload, keepOnly } from "./preload.js";

export class Trial {
  #listeners = new AbortController();
  #hiddenSeconds = 0;
  #hiddenSince = document.hidden ? performance.now() : null;

  constructor(main) {
    this.main = main;
    this.upcoming = main.querySelector("[data-upcoming]").dataset.upcoming.split(" ").filter(Boolean);
    this.players = [...main.querySelectorAll(".player")].map((section) => new Player(section, this));
    keepOnly([...this.players.map((player) => player.source), ...this.upcoming]);
    document.addEventListener("visibilitychange", () => this.#onVisibility(), { signal: this.#listeners.signal });
    this.refresh();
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
    for (const player of this.players) player.video.pause();
  }

  // Waits for the videos on show, so that the next ones never compete with them for the connection.
  preloadWhenIdle() {
    if (this.players.every((player) => player.isLoaded)) this.upcoming.forEach(preload);
  }

  refresh() {
    const next = this.players.find((player) => !player.isWatched);
    for (const player of this.players) player.draw({ allowed: player.isWatched || player === next });
    const broken = this.players.some((player) => player.video.error);
    if (broken) this.main.querySelector("[data-skip]").open = true;
    this.main.querySelector("[data-answer] > fieldset").disabled = Boolean(next);
    const status = this.main.querySelector("[data-status]");
    const text = broken
      ? "The video would not play. Press its button to try again, or report it below and go on."
      : next
        ? `Watch ${next.name} to the end. The questions open after that.`
        : "Now give your answer.";
    if (status.textContent !== text) status.textContent = text;
  }

  // Leads keyboard and phone users on to whatever comes next.
  onFirstWatched() {
    this.refresh();
    const next = this.players.find((player) => !player.isWatched);
    if (next) {
      next.section.scrollIntoView({ block: "nearest" });
      next.button.focus();
    } else {
      this.main.querySelector("[data-answer]").focus({ preventScroll: true });
      this.main.querySelector("[data-answer] .card").scrollIntoView({ block: "nearest" });
    }
  }

  evidence() {
    const total = (name) => this.players.reduce((sum, player) => sum + player[name], 0);
    return {
      watch_seconds: total("watchSeconds").toFixed(2),
      replays: total("replays"),
      stalls: total("stalls"),
      hidden_seconds: this.#hiddenSeconds.toFixed(2),
    };
  }

  stop() {
    this.#listeners.abort();
    for (const player of this.players) player.release();
  }
}
