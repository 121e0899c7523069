// Keeps what is half typed. A `data-draft` field survives a reload or a visit to another page, until its
// form is sent. Leaving a `data-guard` form with changes in it asks first.

import { upgraded } from "./plain-drafts.js";
import { inTab } from "./storage.js";

function restore() {
  for (const field of document.querySelectorAll("[data-draft]")) {
    const draft = inTab.get(field.dataset.draft);
    if (draft !== null && field.value === field.defaultValue) field.value = draft;
  }
}

let unsaved = false;

restore();
upgraded.then(restore);
document.addEventListener("after-morph", restore);

document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) inTab.set(target.dataset.draft, target.value);
  if (target.closest("[data-guard]")) unsaved = true;
});

// Fired before the response is acted on, which may mean leaving the page.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr, requestConfig } }) => {
  // A retargeted answer asks something about the text, which is then still needed.
  if (xhr.status >= 300 || xhr.getResponseHeader("HX-Retarget")) return;
  for (const field of elt.closest("form")?.querySelectorAll("[data-draft]") ?? []) {
    if (field.value !== requestConfig.parameters[field.name]) continue;
    inTab.remove(field.dataset.draft);
    field.value = field.defaultValue;
    field.closest("details")?.removeAttribute("open");
  }
});

document.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
