// A window is the part of a picture that shows: its left, top, width and height, in fractions of the picture.

import { clamp } from "../common.js";

const WHOLE = { left: 0, top: 0, width: 1, height: 1 };

/** A shape such as "16:9", as its width over its height. */
export const aspectOf = (shape) => shape.split(":").reduce((width, height) => width / height);

/** Linear between keyframes, and held before the first and after the last. */
export function windowAt(keyframes, time) {
  const following = keyframes.findIndex((keyframe) => keyframe.time > time);
  if (following < 1) return keyframes.at(following)?.window ?? WHOLE;
  const [before, after] = keyframes.slice(following - 1);
  const share = (time - before.time) / (after.time - before.time);
  const between = (side) => [side, before.window[side] + share * (after.window[side] - before.window[side])];
  return Object.fromEntries(Object.keys(WHOLE).map(between));
}

/** `ratio` is the frame's aspect over the picture's. */
export function windowOf({ x, y, zoom, is_whole: isWhole }, ratio) {
  if (isWhole) return WHOLE;
  const [width, height] = [Math.min(1, ratio) / zoom, Math.min(1, 1 / ratio) / zoom];
  return { left: clamp(x - width / 2, 0, 1 - width), top: clamp(y - height / 2, 0, 1 - height), width, height };
}

/** The framing nearest to a window. */
export function framingOf({ left, top, width, height }, ratio) {
  const zoom = Math.max(1, Math.min(Math.min(1, ratio) / width, Math.min(1, 1 / ratio) / height));
  return { x: left + width / 2, y: top + height / 2, zoom, is_whole: false };
}
