// Small conveniences on the teacher's pages for a class.

import { refresh } from "../pages/live.js";

const MINUTE_MS = 60_000;
const GRID_REST_MS = 2000;

// Who is stuck, and what is past due, change with the clock alone.
const timed = document.querySelector("[data-every-minute]");
if (timed) setInterval(() => document.hidden || refresh([timed.dataset.topic]), MINUTE_MS);

// A whole class at work would have the grid drawn without pause, on the computer that marks their answers.
// htmx's own throttle would drop the last change.
function pace(part) {
  let resting = false;
  let missed = false;
  const gate = (event) => {
    missed = resting;
    if (resting) return event.stopImmediatePropagation();
    resting = true;
    setTimeout(() => {
      resting = false;
      if (missed) part.dispatchEvent(new Event("refresh"));
    }, GRID_REST_MS);
  };
  document.addEventListener("refresh", (event) => event.target === part && gate(event), { capture: true });
}
if (document.getElementById("grid")) pace(timed);

const zones = document.querySelector("[data-detect-zone] [name=time_zone]");
if (zones) {
  // A browser may know a zone by an older name, such as Asia/Calcutta, which is on the list too.
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...zones.options].some((option) => option.value === here)) zones.value = here;
}

function tickAll(listId, checked) {
  for (const box of document.querySelectorAll(`#${listId} input`)) box.checked = checked;
}

// The neighbour moves and not the row itself, which would lose the keyboard's focus.
function shift(row, direction) {
  if (direction === "up" && row.previousElementSibling) row.after(row.previousElementSibling);
  if (direction === "down" && row.nextElementSibling) row.before(row.nextElementSibling);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const data = button?.dataset ?? {};
  if (data.tick) tickAll(data.tick, true);
  if (data.untick) tickAll(data.untick, false);
  if (data.shift) shift(button.closest("li"), data.shift);
  if ("print" in data) print();
  if ("fullScreen" in data) {
    if (document.fullscreenElement) document.exitFullscreen();
    else document.documentElement.requestFullscreen();
  }
});
