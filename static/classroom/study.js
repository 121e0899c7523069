// A student's pages: the tabs, the answer box, and keeping what is new in view.

import "../workspace/notes.js";
import { linkGrid } from "./study-grid.js";
import { Keypad } from "./study-keypad.js";

const NEAR_END_PX = 60;
const byId = (id) => document.getElementById(id);

// The teacher has taken this question away. The page that comes instead says so.
document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (xhr.status === 404 && elt.dataset.topic) location.reload();
});

function showPanel(name) {
  byId("main").dataset.showing = name;
  for (const tab of document.querySelectorAll("[data-show]")) tab.setAttribute("aria-pressed", tab.dataset.show === name);
  if (name !== "chat") return;
  byId("unread").hidden = true;
  byId("entries").scrollTop = byId("entries").scrollHeight;
}

function setUpAnswerBox() {
  const [field, form, reading] = ["answer", "answer-form", "reading"].map(byId);
  const keypad = byId("keypad") && new Keypad(byId("keypad"), field, byId("keypad-toggle"));
  if (!keypad) linkGrid(byId("sheet"), field, reading);
  if (field.matches("textarea")) field.inputMode = "text";
  const read = () => reading.dispatchEvent(new Event("refresh"));

  field.addEventListener("input", read);
  htmx.process(reading);
  if (field.value) read();
  // A preview that is still on its way must not replace what the marker says about the same text.
  let checked = null;
  field.addEventListener("input", () => (checked = null));
  form.addEventListener("htmx:beforeRequest", () => (checked = field.value));
  reading.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.elt === reading && checked !== null) detail.shouldSwap = false;
    if (detail.xhr.status === 422) Object.assign(detail, { shouldSwap: true, isError: false });
  });
  form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
    if (xhr.status !== 204) return;
    reading.replaceChildren();
    keypad?.putAway();
  });
}

function followSheet() {
  const sheet = byId("sheet");
  const news = () => [...sheet.querySelectorAll("[data-news]")];
  let known;
  sheet.addEventListener("before-morph", () => (known = new Set(news().map((each) => each.id))));
  sheet.addEventListener("after-morph", () => {
    const latest = news().findLast((each) => !known.has(each.id));
    if (!latest) return;
    if (!latest.matches(".attempt")) byId("offers").scrollIntoView({ block: "nearest" });
    latest.scrollIntoView({ block: "nearest" });
    if (latest.matches(".correct")) {
      latest.animate({ scale: [0.9, 1.03, 1] }, matchMedia("(prefers-reduced-motion)").matches ? 0 : 350);
      // The answer box has gone, and the keyboard's place with it.
      if (!document.activeElement.closest("#chat, #notes")) sheet.querySelector("#onward a").focus();
    }
  });
  sheet.querySelector(".tile[aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
}

function followChat() {
  const [feed, entries, message] = ["feed", "entries", "message"].map(byId);
  const replies = () => feed.querySelectorAll("[data-replied]").length;
  const newest = () => feed.querySelector("article:last-of-type")?.id;
  const remind = () => byId("note-reminder").replaceChildren(...byId("reminder").cloneNode(true).childNodes);
  let before;
  remind();
  feed.addEventListener("before-morph", () => {
    const atEnd = entries.scrollHeight - entries.scrollTop - entries.clientHeight < NEAR_END_PX;
    before = { atEnd, replies: replies(), newest: newest() };
  });
  feed.addEventListener("after-morph", () => {
    remind();
    if (before.atEnd || newest() !== before.newest) entries.scrollTop = entries.scrollHeight;
    if (replies() > before.replies && !feed.offsetParent) byId("unread").hidden = false;
  });
  // Enter alone starts the next line of working.
  message.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) message.form.requestSubmit();
  });
  entries.scrollTop = entries.scrollHeight;
}

if (byId("sheet")) {
  for (const tab of document.querySelectorAll("[data-show]")) tab.addEventListener("click", () => showPanel(tab.dataset.show));
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
    if (xhr.status === 204 && elt.matches("[data-opens-chat]")) showPanel("chat");
  });
  setUpAnswerBox();
  followSheet();
  followChat();
}
