// What the players of videos and stills share.
import { preloaded } from "./preload.js";

// A player may report its last frame a moment short of the end.
const SLACK_SECONDS = 0.3;
// An MP4 file's duration is rounded up to the millisecond.
const ROUNDING_SECONDS = 0.002;

export function attach(element) {
  element.src = preloaded(element.dataset.source) ?? element.dataset.source;
}

export function detach(video) {
  video.removeAttribute("src");
  video.load();
}

// WebKit sometimes stops a silent video within that rounding of its duration, and never reports the end.
export function hasEnded({ ended, currentTime, duration }) {
  return ended || currentTime > duration - ROUNDING_SECONDS;
}

export function isBuffered({ buffered, duration }) {
  return buffered.length > 0 && buffered.end(buffered.length - 1) >= duration - SLACK_SECONDS;
}

export function isPlayedThrough({ played, duration }) {
  const lengths = Array.from({ length: played.length }, (_, i) => played.end(i) - played.start(i));
  return lengths.reduce((a, b) => a + b, 0) >= duration - SLACK_SECONDS;
}
