// Autosave for the notes. Each save sends the text and the text it was edited from, and the server merges
// that edit into whatever it holds, so tabs cannot overwrite each other. Until the server has an edit, it is
// also in the browser's storage, from where the next page on this question sends it.

import { upgraded } from "../pages/plain-drafts.js";
import { post, problemIn } from "../pages/requests.js";
import { inBrowser } from "../pages/storage.js";

const PAUSE_MS = 500;
const RETRY_MS = 3000;
const TIMEOUT_MS = 15000;

class Refused extends Error {}

class Note {
  field = document.getElementById("note-text");
  status = document.getElementById("note-status");
  problem = document.getElementById("note-problem");
  preview = document.getElementById("note-preview");
  base = this.field.defaultValue;
  // An edit whose answer never came. It is sent again as it was, since the server may have applied it.
  unanswered = null;
  leftOver = [];
  busy = false;
  again = false;

  constructor(element) {
    this.element = element;
    this.draftKey = element.dataset.drafts + Math.random().toString(36).slice(2);

    this.field.addEventListener("input", () => this.edited());
    this.field.addEventListener("blur", () => this.dirty && this.sync());
    element.addEventListener("refresh", () => this.sync());
    document.addEventListener("visibilitychange", () => this.dirty && this.sync());
    addEventListener("beforeunload", (event) => {
      if (this.dirty && !(this.problem.hidden && this.keepDraft())) event.preventDefault();
    });
    for (const button of document.querySelectorAll("button[data-view]")) {
      button.addEventListener("click", () => this.show(button.dataset.view));
    }
    this.show(localStorage.getItem("note-view") ?? "both");
    if (this.dirty) this.edited();
    upgraded.then(() => {
      this.leftOver = inBrowser.namesFrom(element.dataset.drafts).filter((key) => key !== this.draftKey);
      if (this.leftOver.length) this.sync();
    });
  }

  get dirty() {
    return this.field.value !== this.base;
  }

  show(view) {
    this.element.dataset.view = view;
    localStorage.setItem("note-view", view);
    for (const button of document.querySelectorAll("button[data-view]")) {
      button.setAttribute("aria-pressed", button.dataset.view === view);
    }
    htmx.process(this.preview);
    this.updatePreview();
  }

  updatePreview() {
    if (this.element.dataset.view !== "write") this.preview.dispatchEvent(new Event("refresh"));
  }

  edited() {
    this.keepDraft();
    this.say("saving");
    this.updatePreview();
    this.syncIn(PAUSE_MS);
  }

  /** Returns whether the browser now holds all that the server does not. */
  keepDraft() {
    const edits = this.unanswered ? [this.unanswered] : [];
    const base = this.unanswered?.text ?? this.base;
    if (this.field.value !== base) edits.push({ base, text: this.field.value });
    if (edits.length) return inBrowser.set(this.draftKey, { version: 1, edits });
    inBrowser.remove(this.draftKey);
    return true;
  }

  say(state) {
    this.status.textContent = state ? this.status.dataset[state] : "";
  }

  syncIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.sync(), delay);
  }

  async sync() {
    this.again = true;
    if (this.busy) return;
    this.busy = true;
    try {
      await this.sendLeftOver();
      while (this.again) {
        this.again = false;
        await this.sendOwn();
      }
      this.problem.hidden = true;
      if (this.status.textContent) this.say("saved");
    } catch (error) {
      const refused = error instanceof Refused;
      const editedSince = this.unanswered && this.field.value !== this.unanswered.text;
      if (refused) this.unanswered = null;
      // The refusal is of a text that is no longer there.
      if (refused && editedSince) return this.syncIn(0);
      this.problem.textContent = refused ? error.message : "";
      this.problem.hidden = !refused;
      if (this.dirty) this.say(refused ? null : "waiting");
      if (!refused) this.syncIn(RETRY_MS);
    } finally {
      this.busy = false;
      this.keepDraft();
    }
  }

  async sendLeftOver() {
    while (this.leftOver.length) {
      const key = this.leftOver[0];
      const edits = inBrowser.get(key)?.edits ?? [];
      try {
        for (const edit of edits) await this.send(edit);
      } catch (error) {
        // Too long to save: put it in front of its writer, who can shorten it.
        if (!(error instanceof Refused) || this.dirty) throw error;
        this.base = edits[0].base;
        this.field.value = edits.at(-1).text;
      }
      inBrowser.remove(key);
      this.leftOver.shift();
    }
  }

  async sendOwn() {
    const edit = (this.unanswered ??= { base: this.base, text: this.field.value });
    this.keepDraft();
    const stored = await this.send(edit);
    this.unanswered = null;
    if (this.field.value === edit.text) {
      this.base = stored;
      if (stored !== edit.text) this.replaceText(stored);
    } else {
      this.base = edit.text;
      this.again = true;
    }
  }

  async send(edit) {
    const response = await post(this.element.dataset.url, edit, { signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.ok) return (await response.json()).text;
    const problem = problemIn(response.status, await response.text());
    // An edit that was sent while signed out is not at fault, and waits like one that did not arrive.
    throw response.status < 500 && response.status !== 401 ? new Refused(problem) : new Error(problem);
  }

  /** Change only the part that differs, so that the caret keeps its place. */
  replaceText(text) {
    const old = this.field.value;
    const shortest = Math.min(old.length, text.length);
    let head = 0;
    while (head < shortest && old[head] === text[head]) head++;
    let tail = 0;
    while (tail < shortest - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.field.setRangeText(text.slice(head, text.length - tail), head, old.length - tail, "preserve");
    this.updatePreview();
  }
}

const element = document.getElementById("note");
if (element) new Note(element);
