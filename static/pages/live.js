// The page's end of the WebSocket. A part of the page names what it shows in `data-topic`.

import { morph } from "./morph.js";
import { doubtOwner } from "./owner.js";

const LONGEST_WAIT_MS = 5000;
// An action's answer and its announcement arrive together, and one fetch serves both.
const GATHER_MS = 40;
const RESTS_PER_FETCH = 10;
const JOB_CHECK_MS = 20000;
const offline = document.getElementById("offline");
let leaving = false;

const waiting = new WeakMap();
const lastFetched = new WeakMap();
const lastTook = new WeakMap();

/** Ask the parts that show these topics, or all parts, to fetch themselves again. */
export function refresh(topics, { announced = false } = {}) {
  for (const part of document.querySelectorAll("[data-topic]")) {
    if (!topics || topics.includes(part.dataset.topic)) fetchSoon(part, announced ? restOf(part) : 0);
  }
}

// A part that others keep changing says in `data-rest` how many seconds lie between two fetches for them.
// It rests longer after a slow fetch, which leaves a busy server to the people who are waiting for it.
function restOf(part) {
  if (!part.dataset.rest) return 0;
  const earned = Math.min(RESTS_PER_FETCH * (lastTook.get(part) ?? 0), LONGEST_WAIT_MS);
  return Math.max(part.dataset.rest * 1000, earned);
}

document.addEventListener("htmx:beforeSend", ({ target, detail, timeStamp }) => {
  detail.xhr.addEventListener("loadend", (end) => lastTook.set(target, end.timeStamp - timeStamp));
});

function fetchSoon(part, restMs) {
  const now = performance.now();
  const due = Math.max(now + GATHER_MS, (lastFetched.get(part) ?? -Infinity) + restMs);
  if (waiting.get(part)?.due <= due) return;
  clearTimeout(waiting.get(part)?.timer);
  const timer = setTimeout(() => {
    waiting.delete(part);
    lastFetched.set(part, performance.now());
    part.dispatchEvent(new Event("refresh"));
  }, due - now);
  waiting.set(part, { due, timer });
}

// A worker that has died announces nothing, so a part that shows a job looks again now and then.
setInterval(() => {
  for (const job of document.querySelectorAll("[data-topic] [id^=progress-]")) {
    if (!document.hidden) fetchSoon(job.closest("[data-topic]"), JOB_CHECK_MS);
  }
}, JOB_CHECK_MS);

// A part whose changes no one announces says in `data-every` how many seconds it stays fresh.
for (const { dataset } of document.querySelectorAll("[data-every]")) {
  setInterval(() => document.hidden || refresh([dataset.topic]), dataset.every * 1000);
}

htmx.config.wsReconnectDelay = (retries) => Math.min(250 * 2 ** retries, LONGEST_WAIT_MS);

document.addEventListener("htmx:wsBeforeMessage", (event) => {
  event.preventDefault();
  const update = JSON.parse(event.detail.message);
  if (update.topics) return refresh(update.topics, { announced: true });
  const element = document.getElementById(update.element);
  if (element) morph(element, document.createRange().createContextualFragment(update.html));
});

// Whatever happened while there was no socket, even just after loading, was not announced to this page.
document.addEventListener("htmx:wsOpen", () => {
  offline.hidden = true;
  document.body.dataset.connected = "";
  refresh();
});

document.addEventListener("htmx:wsClose", ({ detail }) => {
  // A socket that is refused is not told why.
  if (!("connected" in document.body.dataset)) doubtOwner();
  offline.hidden = leaving || detail.event.reason === "signed-out";
  delete document.body.dataset.connected;
});

addEventListener("pagehide", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));
