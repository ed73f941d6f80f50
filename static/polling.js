// Keeps parts of a page up to date. This is the only polling on the site's pages.
//
// data-live   marks a region, by its id. It is read again from the attribute's address, or else from the page's own.
// data-poll   on any element asks for that every so many seconds, for as long as the element is on the page.
// data-post   on a button posts to its address and then refreshes the regions.

import { ApiError, get, isSignInPage, post, showConnection, TransientError } from "./request.js";

// After a slow reply the next request waits longer, so that open tabs leave the server to other people.
const PAUSE_PER_REPLY_TIME = 4;
const LONGEST_PAUSE_IN_INTERVALS = 10;

const regions = [...document.querySelectorAll("[data-live]")];
/** Each region as the server last sent it, without what the person or a script has done to it since. */
const served = new Map(regions.map((region) => [region, region.cloneNode(true)]));
const sourceOf = (region) => region.dataset.live || location.href;
const activeJobs = () => [...document.querySelectorAll(".job[data-poll]")].map(({ id }) => id).join();
let latestRefresh = 0;
let timer;

/** Fires "refreshed" on the body, and "jobs-changed" if a job has started or ended. */
export async function refresh() {
  const [number, startedAt, jobs] = [++latestRefresh, performance.now(), activeJobs()];
  clearTimeout(timer);
  let isIncomplete = false;
  try {
    for (const source of new Set(regions.map(sourceOf))) {
      const html = await get(source, { headers: { "X-Refresh": "true" } });
      if (number !== latestRefresh) return;
      update(source, new DOMParser().parseFromString(html, "text/html"));
    }
  } catch (error) {
    if (error instanceof ApiError) return showGone();
    if (!(error instanceof TransientError)) throw error;
    isIncomplete = true;
  }
  if (number !== latestRefresh) return;
  document.body.dispatchEvent(new Event("refreshed"));
  if (activeJobs() !== jobs) document.body.dispatchEvent(new Event("jobs-changed"));
  // A job may have ended after the server had read its results, so the end is followed by one more refresh.
  const seconds = interval() ?? (isIncomplete || jobs ? 1 : null);
  schedule(seconds, performance.now() - startedAt);
}

function interval() {
  const intervals = [...document.querySelectorAll("[data-poll]")].map(({ dataset }) => Number(dataset.poll));
  return intervals.length ? Math.min(...intervals) : null;
}

function schedule(seconds, replyMs = 0) {
  if (!seconds) return;
  const pause = Math.min(PAUSE_PER_REPLY_TIME * replyMs, LONGEST_PAUSE_IN_INTERVALS * seconds * 1000);
  const whenVisible = () => document.addEventListener("visibilitychange", refresh, { once: true });
  timer = setTimeout(() => (document.hidden ? whenVisible() : refresh()), Math.max(seconds * 1000, pause));
}

function showGone() {
  showConnection("gone");
  for (const job of document.querySelectorAll(".job")) job.hidden = true;
}

function update(source, page) {
  const focusedId = document.activeElement.id;
  for (const region of regions.filter((each) => sourceOf(each) === source)) {
    const latest = page.getElementById(region.id) ?? served.get(region).cloneNode(false);
    patch(region, served.get(region), latest);
    served.set(region, latest);
  }
  if (focusedId && document.activeElement === document.body) document.getElementById(focusedId)?.focus({ preventScroll: true });
}

/** Changes only what differs between `before` and `after`, so a click in progress or an open panel survives. */
function patch(node, before, after) {
  if (before.isEqualNode(after)) return;
  // A select keeps the person's choice by position, which new options would move.
  const isPatchable = after instanceof Element && after.nodeName !== "SELECT";
  if (!isPatchable || before.nodeName !== after.nodeName || before.id !== after.id) return node.replaceWith(after.cloneNode(true));
  for (const { name } of before.attributes) if (!after.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of after.attributes) if (value !== before.getAttribute(name)) node.setAttribute(name, value);
  const children = [...node.childNodes].slice(0, before.childNodes.length);
  for (const child of children.slice(after.childNodes.length)) child.remove();
  after.childNodes.forEach((child, index) => {
    if (children[index]) patch(children[index], before.childNodes[index], child);
    else node.append(child.cloneNode(true));
  });
}

/** A failure is left to the page's connection notice, or to the refresh, which shows what is so now. */
const postAndRefresh = (url) => post(url).then(refresh, (error) => error instanceof ApiError && refresh());

document.addEventListener("click", ({ target, detail: clickCount }) => {
  const button = target.closest("[data-post]");
  // Cancel turns into Try again, which the second click of a double click must not press.
  if (button && clickCount < 2) postAndRefresh(button.dataset.post);
});
// htmx follows the redirect of an ended sign-in, and would put the sign-in page inside this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isSignInPage(detail.xhr.responseURL)) return;
  detail.shouldSwap = false;
  showConnection("signed-out");
});
// Back and Forward show a stored copy of the page.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward") refresh();
});
schedule(interval());
