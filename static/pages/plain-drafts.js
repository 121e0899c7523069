// Upgrades the drafts that release 0.1 left in a browser as plain text. The first page to see one encrypts it,
// whoever is signed in. For someone else's it gets a new key, which the server gives again only to the author.

import { decrypt, encrypt } from "./cipher.js";
import { ownerHeaders } from "./owner.js";
import { inBrowser, inTab } from "./storage.js";

const WITH_AUTHOR = /^(?:note|solution|study-(?:answer|message|own|report)):(\d+):/;
// These are in one tab, and name a teacher's question or round: no one else's page has a field for them.
const WITHOUT_AUTHOR = /^(?:message|reason|program|formula|step):/;
const HELD = "held:1:";
const { user, newTicketUrl, ticketUrl } = document.body.dataset;

async function ask(address, query) {
  const response = await fetch(`${address}?${new URLSearchParams(query)}`, { headers: ownerHeaders });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

async function upgrade(storage, drafts, parse, entry) {
  const name = entry.startsWith(HELD) ? entry.slice(HELD.length) : entry;
  const author = name.match(WITH_AUTHOR)?.[1];
  if (!author && !WITHOUT_AUTHOR.test(name)) return;
  const isTheirs = Boolean(user) && (!author || author === user);
  let text = storage.getItem(entry);
  if (name !== entry) {
    if (!isTheirs) return;
    const { ticket, encrypted } = JSON.parse(text);
    text = decrypt((await ask(ticketUrl, { ticket })).key, encrypted);
  }
  if (isTheirs) {
    if (storage.getItem(entry) === null || !drafts.set(name, parse(text))) return;
  } else if (author) {
    const { ticket, key } = await ask(newTicketUrl, { author });
    if (storage.getItem(entry) !== text) return;
    storage.setItem(HELD + name, JSON.stringify({ ticket, encrypted: encrypt(key, text) }));
  }
  storage.removeItem(entry);
}

/** Whatever fails stays as it is, for the next page to try. */
export const upgraded = Promise.allSettled([
  ...Object.keys(localStorage).map((entry) => upgrade(localStorage, inBrowser, JSON.parse, entry)),
  ...Object.keys(sessionStorage).map((entry) => upgrade(sessionStorage, inTab, String, entry)),
]);
