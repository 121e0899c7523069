// Gives a form's contents back to the one who typed them: after Back, and after they were signed out.
// The browser would do the first itself, and suggest old entries too, but for whoever is at the computer.

import { inBrowser, inTab, keepIfSignedOut } from "./storage.js";
import { toast } from "./toasts.js";

const NOT_TEXT = ["hidden", "password", "file", "checkbox", "radio", "submit", "button"];
const TEXT = `textarea, input:not(${NOT_TEXT.map((type) => `[type=${type}]`)})`;
const CHOICES = "form[method=post] :is(select, [type=checkbox], [type=radio])";
const { owner, restored } = document.body.dataset;
const hiddenFromBrowser = new WeakSet();
let cleared = false;

const pageName = () => `form:${location.pathname}${location.search}`;

function hideFromBrowser() {
  for (const field of document.querySelectorAll(`:is(${TEXT}):not([autocomplete])`)) {
    field.autocomplete = "off";
    hiddenFromBrowser.add(field);
  }
}

/** The parts of a field that a person changes, each with its property and the one that holds its default. */
function partsOf(field) {
  if (field.matches("select")) return [[...field.options], "selected", "defaultSelected"];
  return field.matches(TEXT) ? [[field], "value", "defaultValue"] : [[field], "checked", "defaultChecked"];
}

function contentOf(field) {
  const [parts, property] = partsOf(field);
  return property === "value" ? field.value : parts.filter((part) => part[property]).map((part) => part.value);
}

function isChanged(field) {
  const [parts, property, initial] = partsOf(field);
  // A list with no default shows its first option.
  if (field.type === "select-one" && !parts.some((part) => part[initial])) return field.selectedIndex > 0;
  return parts.some((part) => part[property] !== part[initial]);
}

/** Each field of a form, under a name that it has again when the page is next loaded. */
function fields() {
  const named = new Map();
  for (const field of document.querySelectorAll(`form :is(${TEXT}), ${CHOICES}`)) {
    const address = field.form.getAttribute("action") ?? field.form.getAttribute("hx-post");
    let name = field.dataset.draft ?? [address, field.name, field.matches("[type=checkbox], [type=radio]") && field.value].join();
    while (named.has(name)) name += "+";
    named.set(name, field);
  }
  return [...named];
}

/** Null if no field is wanted. */
function contents(wanted) {
  const entries = fields().flatMap(([name, field]) => (wanted(field) ? [[name, contentOf(field)]] : []));
  return entries.length ? Object.fromEntries(entries) : null;
}

function unsaved() {
  // A form that came back with an error holds what was typed as its defaults.
  const refused = new Set([...document.querySelectorAll("form [aria-invalid=true]")].map((field) => field.form));
  return contents((field) => isChanged(field) || refused.has(field.form));
}

/** Returns whether any field has changed. */
function putBack(kept) {
  const differs = ([name, field]) => name in kept && String(kept[name]) !== String(contentOf(field));
  const changing = kept ? fields().filter(differs) : [];
  for (const [name, field] of changing) {
    const [parts, property] = partsOf(field);
    for (const part of parts) part[property] = property === "value" ? kept[name] : kept[name].includes(part.value);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return changing.length > 0;
}

if (owner) {
  hideFromBrowser();
  for (const name of ["after-morph", "htmx:afterSwap", "focusin"]) document.addEventListener(name, hideFromBrowser);

  addEventListener("pagehide", () => {
    const typed = contents((field) => hiddenFromBrowser.has(field) && !field.dataset.draft && isChanged(field));
    if (typed) inTab.set(pageName(), typed);
    else inTab.remove(pageName());
    if (!cleared && unsaved()) keepIfSignedOut(pageName(), unsaved());
  });
  document.addEventListener("before-clear", () => {
    cleared = true;
    // Another tab on this address may have been cleared first.
    if (unsaved()) inBrowser.set(pageName(), { ...inBrowser.get(pageName()), ...unsaved() });
  });
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) return;
    if (performance.getEntriesByType("navigation")[0].type === "back_forward") putBack(inTab.get(pageName()));
    if (putBack(inBrowser.get(pageName()))) toast(restored);
    inBrowser.remove(pageName());
  });
}
