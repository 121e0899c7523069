// The one place where what a person types is put in the browser's storage. It is encrypted with a key that
// comes only with that person's own pages, so it can outlast a sign-out on a shared computer.

import { decrypt, encrypt } from "./cipher.js";

const { owner, draftKey } = document.body.dataset;
const PREFIX = `sealed:1:${owner}:`;

class Drafts {
  constructor(storage) {
    this.storage = storage;
  }

  /** Null if there is none, or it is damaged. */
  get(name) {
    try {
      return JSON.parse(decrypt(draftKey, this.storage.getItem(PREFIX + name) ?? ""));
    } catch {
      return null;
    }
  }

  /** Returns whether there was room. */
  set(name, value) {
    try {
      this.storage.setItem(PREFIX + name, encrypt(draftKey, JSON.stringify(value)));
      return true;
    } catch {
      return false;
    }
  }

  remove(name) {
    this.storage.removeItem(PREFIX + name);
  }

  namesFrom(start) {
    return Object.keys(this.storage)
      .filter((key) => key.startsWith(PREFIX + start))
      .map((key) => key.slice(PREFIX.length));
  }
}

export const inBrowser = new Drafts(localStorage);
export const inTab = new Drafts(sessionStorage);

const PARTING = "parting:";

/** For a page that is being left. This goes into `inBrowser` only if the tab's next page is not its owner's. */
export const keepIfSignedOut = (name, value) => inTab.set(PARTING + name, value);

for (const key of owner === undefined ? [] : Object.keys(sessionStorage)) {
  if (!key.includes(`:${PARTING}`)) continue;
  try {
    if (!key.startsWith(PREFIX)) localStorage.setItem(key.replace(PARTING, ""), sessionStorage.getItem(key));
    sessionStorage.removeItem(key);
  } catch {
    // There is no room. The next page tries again.
  }
}
