// The review page: moving through the queue, ticking questions, and the keyboard.

import { refresh } from "../pages/live.js";

// A key pressed just as the question changes was meant for the one before.
const SETTLE_MS = 250;
const SKIPS_REMEMBERED = 300;
const review = document.getElementById("review");
const place = document.getElementById("place").elements;
const shown = () => review.querySelector(".reviewing");
const pencils = () => [...review.querySelectorAll("[data-edit-step]")];
let asked = place.question.value;
let showing = shown()?.dataset.question;
let changedAt = 0;

function open(id) {
  if (!id) return;
  place.question.value = id;
  refresh(["questions"]);
}

function skip() {
  place.skipped.value = [...place.skipped.value.split(" "), showing].slice(-SKIPS_REMEMBERED).join(" ");
  open("0");
}

function countTicks() {
  const count = review.querySelectorAll("[name=round]:checked").length;
  const label = document.getElementById("ticked");
  if (label) label.textContent = count ? `(${count})` : "";
}

review.addEventListener("htmx:configRequest", ({ target }) => {
  if (target === review) asked = place.question.value;
});

review.addEventListener("after-morph", ({ target }) => {
  countTicks();
  // An answer that was asked for before the latest move must not undo that move.
  if (target !== review || asked !== place.question.value) return;
  const question = shown()?.dataset.question ?? "";
  place.question.value = question;
  if (question === showing) return;
  const moved = Boolean(showing);
  showing = question;
  changedAt = performance.now();
  history.replaceState(null, "", question ? `?question=${question}` : location.pathname);
  if (!moved || !question) return;
  review.querySelector("li.selected")?.scrollIntoView({ block: "nearest" });
  shown().focus({ preventScroll: true });
  shown().firstElementChild.scrollIntoView({ block: "nearest" });
});

// The list of drafts that Publish all left stays until it is pressed again.
const left = document.getElementById("left");
left.addEventListener("htmx:afterSwap", () => refresh(["questions"]));
review.addEventListener("htmx:beforeRequest", ({ detail }) => detail.target === left && left.replaceChildren());

review.addEventListener("change", countTicks);
review.addEventListener("click", (event) => {
  const link = event.target.closest("[data-open], [data-skip]");
  if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    if (link.dataset.open) open(link.dataset.open);
    else skip();
  }
  if (event.target.closest("[data-pick-step]")) pencils().at(-1)?.focus();
  if (event.target.closest("#select-agreed")) {
    for (const box of review.querySelectorAll("[data-agrees]")) box.checked = true;
    countTicks();
  }
});

document.addEventListener("keydown", (event) => {
  const busy = event.target.closest("textarea, select, input:not([type=checkbox])") || document.querySelector(":popover-open");
  if (busy || event.ctrlKey || event.metaKey || event.altKey || !shown()) return;
  const key = event.key.toLowerCase();
  const step = { arrowup: -1, arrowdown: 1 }[key];
  if (step && event.target.matches("[data-edit-step]")) {
    event.preventDefault();
    return pencils()[pencils().indexOf(event.target) + step]?.focus();
  }
  if (document.documentElement.dataset.keys === "off" || !/^[a-z1-9]$/.test(key)) return;
  if (key === "j" || key === "k") return open(shown().dataset[key === "j" ? "next" : "previous"]);
  const control = review.querySelector(
    key === "x" ? "li.selected [name=round]" : `[data-key="${key}"], [data-number="${key}"] [data-edit-step]`,
  );
  if (!control) return;
  event.preventDefault();
  const settled = place.question.value === showing && performance.now() - changedAt > SETTLE_MS;
  if (settled && !event.repeat) control.click();
});
