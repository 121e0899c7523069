// Saves a solution's wording as it is typed. A save sends the wording and what it was edited from, and the
// server merges that into the draft. Until it has answered, the edit is also in the browser's storage.

import { morph } from "../pages/morph.js";
import { upgraded } from "../pages/plain-drafts.js";
import { post, problemIn } from "../pages/requests.js";
import { inBrowser } from "../pages/storage.js";
import { markProblems, read, write } from "./fields.js";

const PAUSE_MS = 350;
const RETRY_MS = 3000;
const editor = document.getElementById("editor");
const status = document.getElementById("saving");
const { save: address, footing, store } = editor.dataset;

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);
const fieldsAsLoaded = (name) => [...editor.querySelectorAll(`[data-section="${name}"] textarea`)].map((field) => field.defaultValue);
let base = { steps: fieldsAsLoaded("steps"), conclusion: fieldsAsLoaded("conclusion")[0], hints: fieldsAsLoaded("hints") };
let timer;
let running = Promise.resolve();
let waiting = null;
let isKept = true;

function say(text, { bad = false } = {}) {
  status.textContent = text;
  status.classList.toggle("bad", bad);
}

function keep() {
  if (same(base, read())) inBrowser.remove(store);
  else isKept = inBrowser.set(store, { base, script: read() });
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

/** One save at a time. Resolves to whether it went through. */
function save() {
  clearTimeout(timer);
  waiting ??= running = running.then(() => {
    waiting = null;
    return send();
  });
  return waiting;
}

async function send() {
  const script = read();
  const fields = { footing, base: JSON.stringify(base), script: JSON.stringify(script) };
  let code = 0;
  let text = "";
  try {
    const response = await post(address, fields);
    [text, code] = [await response.text(), response.status];
  } catch {
    // Reported below, as a status of 0.
  }
  if (code !== 200) {
    say(problemIn(code, text), { bad: true });
    if (![404, 409].includes(code)) saveIn(RETRY_MS);
    return false;
  }
  const reply = JSON.parse(text);
  // What was typed meanwhile is an edit of what was sent. A colleague's changes then come with the next save.
  const isCurrent = same(script, read());
  if (isCurrent) write(reply.script);
  base = isCurrent ? read() : script;
  keep();
  for (const [id, html] of Object.entries(reply.parts)) {
    morph(document.getElementById(id), document.createRange().createContextualFragment(html));
  }
  markProblems();
  if (isCurrent) say(status.dataset.saved);
  return true;
}

editor.addEventListener("input", () => {
  if (!same(base, read())) say(status.dataset.saving);
  keep();
  saveIn(PAUSE_MS);
});
editor.addEventListener("refresh", save);

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!("savesFirst" in form.dataset)) return;
  event.preventDefault();
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return;
  const seen = read();
  // The teacher signs what they saw, so a colleague's change that this save brings in has to be read first.
  if (!(await save()) || !same(seen, read()) || !form.isConnected) return;
  if (submitter.matches('[aria-disabled="true"]')) {
    (editor.querySelector('[aria-invalid="true"]') ?? editor.querySelector("textarea")).focus();
    return;
  }
  if (submitter.name) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: submitter.name }));
  form.submit();
});

// A link waits for the save, so that the next page shows this wording.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([href^='#'])");
  if (!link || same(base, read()) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await save();
  location.assign(link.href);
});

addEventListener("beforeunload", (event) => {
  if (!same(base, read()) && (!isKept || status.matches(".bad"))) event.preventDefault();
});

markProblems();
upgraded.then(() => {
  const unsent = inBrowser.get(store);
  if (!unsent) return;
  base = unsent.base;
  write(unsent.script);
  save();
});
