// The workspace page: tabs on a narrow screen, a chat that follows its newest entry, and dragging questions.

import "./notes.js";

const NEAR_END_PX = 60;
const workspace = document.querySelector(".workspace");
const list = document.getElementById("question-list");
const feed = document.getElementById("feed");

const showSelected = () => list.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
const scrollers = () => (feed ? [feed, document.getElementById("entries")] : []);
const toEnd = () => scrollers().forEach((box) => (box.scrollTop = box.scrollHeight));
let following = true;

for (const tab of document.querySelectorAll("[data-show]")) {
  tab.addEventListener("click", () => {
    workspace.dataset.showing = tab.dataset.show;
    for (const other of tab.parentElement.children) other.setAttribute("aria-pressed", other === tab);
    if (tab.dataset.show === "questions") showSelected();
    if (tab.dataset.show === "chat" && following) toEnd();
  });
}

// Someone who has scrolled up to read is left there, until they start something new.
let started = false;
feed?.addEventListener("before-morph", () => {
  following = started || scrollers().every((box) => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX);
});
feed?.addEventListener("after-morph", ({ target }) => {
  if (following) toEnd();
  if (target === feed) started = false;
});
document.getElementById("chat").addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.status === 204 && elt.closest(".asked, .composer, .steps, .round-tools form, [hx-confirm]")) started = true;
});

// "Is it a new question?" is about the message as it was sent.
const choice = document.getElementById("new-or-follow-up");
choice.closest("form").addEventListener("input", () => choice.replaceChildren());
choice.closest("form").addEventListener("htmx:afterOnLoad", ({ detail }) => detail.xhr.status === 204 && choice.replaceChildren());

// Each question is a page of its own, so the list's place is carried from one to the next.
list.scrollTop = Number(sessionStorage.getItem("list-scroll"));
addEventListener("pagehide", () => sessionStorage.setItem("list-scroll", list.scrollTop));
showSelected();
toEnd();

let dragged = null;
const rowAt = (event) => event.target.closest?.("[data-move]");
const markTarget = (row) => {
  list.querySelector(".drop-target")?.classList.remove("drop-target");
  row?.classList.add("drop-target");
};

list.addEventListener("dragstart", (event) => (dragged = rowAt(event)));
list.addEventListener("dragover", (event) => {
  if (!dragged || !rowAt(event)) return;
  event.preventDefault();
  markTarget(rowAt(event));
});
list.addEventListener("drop", (event) => {
  event.preventDefault();
  htmx.ajax("POST", dragged.dataset.move, { source: dragged, swap: "none", values: { target: rowAt(event).dataset.id } });
});
list.addEventListener("dragend", () => {
  dragged = null;
  markTarget(null);
});
