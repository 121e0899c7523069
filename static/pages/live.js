// The page's end of the WebSocket. A part of the page names what it shows in `data-topic`.

import { morph } from "./morph.js";

const LONGEST_WAIT_MS = 5000;
const offline = document.getElementById("offline");
let leaving = false;

/** Ask the parts that show these topics, or all parts, to fetch themselves again. */
export function refresh(topics) {
  for (const part of document.querySelectorAll("[data-topic]")) {
    if (!topics || topics.includes(part.dataset.topic)) part.dispatchEvent(new Event("refresh"));
  }
}

// A part whose changes no one announces says in `data-every` how many seconds it stays fresh.
for (const { dataset } of document.querySelectorAll("[data-every]")) {
  setInterval(() => document.hidden || refresh([dataset.topic]), dataset.every * 1000);
}

htmx.config.wsReconnectDelay = (retries) => Math.min(250 * 2 ** retries, LONGEST_WAIT_MS);

document.addEventListener("htmx:wsBeforeMessage", (event) => {
  event.preventDefault();
  const update = JSON.parse(event.detail.message);
  if (update.topics) return refresh(update.topics);
  const element = document.getElementById(update.element);
  if (element) morph(element, document.createRange().createContextualFragment(update.html));
});

// Whatever happened while there was no socket, even just after loading, was not announced to this page.
document.addEventListener("htmx:wsOpen", () => {
  offline.hidden = true;
  offline.textContent = offline.dataset.dropped;
  document.body.dataset.connected = "";
  refresh();
});

document.addEventListener("htmx:wsClose", ({ detail }) => {
  if (detail.event.reason === "signed-out") offline.textContent = offline.dataset.signedOut;
  offline.hidden = leaving;
  delete document.body.dataset.connected;
});

addEventListener("pagehide", () => (leaving = true));
addEventListener("pageshow", () => (leaving = false));
