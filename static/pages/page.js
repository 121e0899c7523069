// What every page does: sends htmx requests safely, reports their failures, and follows live updates.

import "./owner.js";
import "./drafts.js";
import "./forms.js";
import "./preferences.js";
import { refresh } from "./live.js";
import { problemIn } from "./requests.js";
import { toast } from "./toasts.js";

const isRefresh = (event) => event.detail.requestConfig?.triggeringEvent?.type === "refresh";

document.addEventListener("htmx:afterRequest", (event) => {
  const { xhr } = event.detail;
  if (xhr.status === 204 && event.target.matches(":popover-open")) event.target.hidePopover();
  // An action answers 204, or 409 if it was refused as stale. Either way the page catches up at once,
  // without relying on the socket.
  if (!isRefresh(event) && [204, 409].includes(xhr.status)) refresh();
});

for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, (event) => {
    const { status, responseText } = event.detail.xhr;
    if (!isRefresh(event)) toast(problemIn(status, responseText), { bad: true });
  });
}

// The second click of a double click would land on whatever has taken the button's place.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("button:not([data-repeats])")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

document.addEventListener("click", (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  if (event.target.matches("[data-select]")) event.target.select();
});

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".dialog textarea") && target.value === target.defaultValue) target.select();
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
  if (event.key === "Enter" && event.target.matches("[data-no-submit]")) event.preventDefault();
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("[data-enter]")) {
    event.preventDefault();
    const ready = event.target.value.trim() || event.target.dataset.enter === "even-if-empty";
    if (ready) event.target.form.querySelector("button:not([type=button])").click();
  }
});
