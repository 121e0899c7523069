// Short messages at the top of the page. Good news goes by itself; a problem stays until the next action.

const BRIEF_MS = 4000;
const toasts = document.getElementById("toasts");

export function toast(text, { bad = false } = {}) {
  const element = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  element.querySelector("span").textContent = text;
  element.classList.toggle("bad", bad);
  toasts.replaceChildren(element);
  if (!bad) setTimeout(() => element.remove(), BRIEF_MS);
}

for (const element of toasts.querySelectorAll("[data-brief]")) setTimeout(() => element.remove(), BRIEF_MS);

toasts.addEventListener("click", (event) => event.target.closest("[data-dismiss]")?.closest(".toast").remove());
document.addEventListener("toast", (event) => toast(event.detail.text));
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.detail.requestConfig.triggeringEvent?.isTrusted) toasts.querySelector(".bad")?.remove();
});
