// Updates part of the page in place. Nodes that stay the same are kept, so focus, selection, scrolling,
// typed text and opened sections all survive. htmx uses it as hx-swap="morph".

export function morph(target, fragment) {
  const focusPath = [];
  for (let node = document.activeElement; target.contains(node); node = node.parentElement) focusPath.push(node);

  target.dispatchEvent(new Event("before-morph", { bubbles: true }));
  morphChildren(target, fragment);
  // Not the target itself: htmx would start it afresh, and forget a request that is queued behind this one.
  for (const child of target.children) htmx.process(child);
  if (focusPath.length && document.activeElement !== focusPath[0]) {
    // The focused control moved or went: keep the keyboard on it, or else on what held it.
    focusPath.find((node) => node.isConnected && node.matches("a, button, [tabindex]"))?.focus({ preventScroll: true });
  }
  target.dispatchEvent(new Event("after-morph", { bubbles: true }));
}

function morphChildren(parent, wantedParent) {
  const wanted = [...wantedParent.childNodes];
  const wantedIds = new Set(wanted.map((node) => node.id));
  for (const child of [...parent.children]) if (child.id && !wantedIds.has(child.id)) child.remove();

  let cursor = parent.firstChild;
  for (const node of wanted) {
    const kept = node.id ? [...parent.children].find((child) => child.id === node.id) : cursor;
    if (!kept || kept.nodeName !== node.nodeName || kept.id !== node.id) {
      parent.insertBefore(node, cursor);
      continue;
    }
    // Moving a node blurs it, so clear what has no id from in front of it instead.
    while (cursor !== kept && !cursor.id) {
      cursor = cursor.nextSibling;
      cursor.previousSibling.remove();
    }
    if (kept === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(kept, cursor);
    morphNode(kept, node);
  }
  while (cursor) {
    const next = cursor.nextSibling;
    cursor.remove();
    cursor = next;
  }
}

function morphNode(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const { name } of [...node.attributes]) {
    if (name !== "open" && !wanted.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (name !== "open" && node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  morphChildren(node, wanted);
}

htmx.defineExtension("morph", {
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morph(target, fragment);
    return [];
  },
});
