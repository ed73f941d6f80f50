// Adds a dropped folder to a study. On the New study page the folder waits until the form is sent.

import { refresh } from "../polling.js";
import { ApiError, LONG_TIMEOUT_MS, post, withRetries } from "../request.js";
import { partsOf } from "../studio/common.js";
import { watchForFiles } from "./files.js";

const NAMES_LISTED = 8;
const UNREADABLE = "The browser could not read it.";
const section = document.getElementById("material-upload");
const { card, status, cancel, bar, failures, skipped } = partsOf(section);
const isArchive = ({ path }) => /^\/?[^/]+\.zip$/i.test(path);
const count = (number) => (number === 1 ? "1 file" : `${number} files`);
let controller = null;

function fill(list, texts) {
  list.replaceChildren(...texts.map((text) => Object.assign(document.createElement("li"), { textContent: text })));
  list.hidden = !texts.length;
}

/** Resolves to what the person should be told. A file that is sent twice replaces itself, so retries are safe. */
async function upload(items, study) {
  const report = { stored: 0, failures: [], skipped: {} };
  const { signal } = (controller = new AbortController());
  const options = { signal, timeout: LONG_TIMEOUT_MS, headers: { Prefer: "return=minimal" } };
  const send = (route, body) => withRetries(() => post(`/api/studies/${study}/${route}/`, body, options));
  const files = new Map(items.map(({ path, file }) => [path, file]));
  card.hidden = bar.hidden = cancel.hidden = false;
  failures.hidden = skipped.hidden = true;
  try {
    const layout = await send("folder/layout", { paths: items.filter((item) => !isArchive(item)).map(({ path }) => path) });
    report.skipped = layout.skipped;
    const steps = [
      ...items.filter(isArchive).map(({ path }) => [path, "folder", {}]),
      ...(layout.table ? [[layout.table, "prompts", {}]] : []),
      ...layout.files.map(({ path, method, item }) => (method ? [path, "videos", { method, item, replace: true }] : [path, "references", { item }])),
    ];
    bar.max = steps.length;
    for (const [index, [path, route, labels]] of steps.entries()) {
      bar.value = index;
      status.textContent = `Uploading ${index + 1} of ${steps.length}: ${path}`;
      try {
        const reply = await send(route, await formOf(files.get(path), labels));
        report.stored += route === "folder" ? reply.files.length + Boolean(reply.table) : 1;
        Object.assign(report.skipped, reply.skipped);
      } catch (error) {
        signal.throwIfAborted();
        report.failures.push(`${path}: ${error instanceof ApiError ? error.message : UNREADABLE}`);
      }
    }
  } catch (error) {
    report.failures.push(signal.aborted ? "The upload was cancelled. Drop the folder again to add the rest." : error.message);
  }
  controller = null;
  return report;
}

async function formOf(file, labels) {
  // Read first: a file that has gone would otherwise look like a lost connection.
  await file.slice(0, 1).arrayBuffer();
  const form = new FormData();
  for (const [name, value] of Object.entries({ ...labels, file })) form.append(name, value);
  return form;
}

function show(report) {
  const byReason = new Map();
  for (const [path, reason] of Object.entries(report.skipped)) byReason.set(reason, [...(byReason.get(reason) ?? []), path]);
  const listed = (paths) => paths.slice(0, NAMES_LISTED).join(", ") + (paths.length > NAMES_LISTED ? ` and ${paths.length - NAMES_LISTED} more` : "");
  status.textContent = report.stored ? `Uploaded ${count(report.stored)}.` : "Nothing was added.";
  fill(failures, report.failures);
  fill(skipped, [...byReason].map(([reason, paths]) => `Left out: ${listed(paths)}. ${reason}`));
  bar.hidden = cancel.hidden = true;
  card.hidden = false;
}

const reportKey = (study) => `upload-report-${study}`;

function onVideosTab(study) {
  const earlier = sessionStorage.getItem(reportKey(study));
  sessionStorage.removeItem(reportKey(study));
  if (earlier) show(JSON.parse(earlier));
  let queue = Promise.resolve();
  watchForFiles((items) => (queue = queue.then(() => upload(items, study)).then(show).then(refresh)));
}

/** The first preset asks about stories, which a folder that comes with prompts does not hold. */
function presetFor(paths) {
  if (!paths.some((path) => /prompt[^/]*$/i.test(path))) return null;
  return paths.some((path) => /\.(mp4|mov|webm|mkv|avi|gif|webp)$/i.test(path)) ? "generated" : "images";
}

function onNewStudy(form) {
  const waiting = new Map();
  let isSent = false;
  let hasChosenPreset = false;
  form.addEventListener("click", ({ target }) => (hasChosenPreset ||= target.name === "kind"));
  watchForFiles((items) => {
    if (isSent) return;
    for (const item of items) waiting.set(item.path, item);
    const roots = [...new Set([...waiting.keys()].map((path) => path.split("/").find(Boolean)))];
    const { name, kind } = form.elements;
    if (!hasChosenPreset) kind.value = presetFor([...waiting.keys()]) ?? kind.value;
    if (roots.length === 1 && items.length > 1 && name.value === name.defaultValue) name.value = roots[0].slice(0, name.maxLength);
    status.textContent = `${count(waiting.size)} from ${roots.slice(0, NAMES_LISTED).join(", ")} will be uploaded once you create the study.`;
    card.hidden = cancel.hidden = !waiting.size;
  });
  cancel.addEventListener("click", () => {
    waiting.clear();
    card.hidden = !isSent;
  });
  form.addEventListener("submit", async (event) => {
    if (!waiting.size && !isSent) return;
    event.preventDefault();
    if (isSent) return;
    isSent = true;
    const reply = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => null);
    const study = reply?.redirected && new URL(reply.url).pathname.match(/^\/studies\/(\d+)\//)?.[1];
    if (!study) {
      isSent = false;
      // The page that the server then shows says what is wrong with the form.
      if (reply?.ok && !reply.redirected) form.submit();
      else fill(failures, ["The study could not be created. Try again."]);
      return;
    }
    card.scrollIntoView({ block: "center" });
    sessionStorage.setItem(reportKey(study), JSON.stringify(await upload([...waiting.values()], study)));
    location.assign(`/studies/${study}/videos/`);
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

cancel.addEventListener("click", () => controller?.abort());
addEventListener("beforeunload", (event) => controller && event.preventDefault());
if (section.dataset.study) onVideosTab(section.dataset.study);
else onNewStudy(section.closest("form"));
