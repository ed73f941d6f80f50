// A story's page. Until its film is rendered a preview plays. A clip's thumbnail plays from that clip.

import { get, withRetries } from "../request.js";
import { loadPreview } from "./player/loading.js";
import { Player } from "./player/player.js";

const root = document.querySelector("#film .preview");
const player = root && new Player(root);
const url = document.querySelector("[data-preview-of]")?.dataset.previewOf;
const loading = player && withRetries(() => get(url)).then((preview) => loadPreview(player, preview, url, () => root.isConnected));

document.addEventListener("click", async ({ target }) => {
  const shot = target.closest("[data-seek]");
  if (!shot) return;
  await loading;
  const [time, film] = [Number(shot.dataset.seek), document.querySelector("#film > video")];
  if (film) film.currentTime = time;
  else player.seek(time);
  (film ?? player).play();
  document.getElementById("film").scrollIntoView({ block: "nearest" });
});

// The rendered film takes the preview's place as soon as it exists, and goes on from the same moment.
document.body.addEventListener("refreshed", () => {
  const film = document.querySelector("#film > video");
  if (!(film && player?.time)) return;
  film.currentTime = player.time;
  if (player.isPlaying) film.play().catch(() => {});
  player.pause();
  player.time = 0;
});
