// Clears a page when its owner is no longer the one who is signed in. `tutor/pages/owners.py` is the other end.
// Other tabs, the socket and refused requests only raise the doubt. The server settles it.

const SEEN = "signed-in";
const TIMEOUT_MS = 5000;
const SUBMIT_MS = 10000;
const { owner, signedInUrl, signedOutUrl } = document.body.dataset;
const { style } = document.documentElement;
let submittedAt = -Infinity;
let cleared = false;

export const ownerHeaders = owner ? { "X-Page-Owner": owner, "HX-Request": "true" } : { "HX-Request": "true" };

/** The owner of the page that this browser loaded last: empty for a stranger's, and null if it is not known. */
export const lastSeen = () => localStorage.getItem(SEEN);

/** Null if the server does not say. */
async function isStillTheirs() {
  try {
    const { ok, status } = await fetch(signedInUrl, { headers: ownerHeaders, signal: AbortSignal.timeout(TIMEOUT_MS) });
    return ok || (status === 401 ? false : null);
  } catch {
    return null;
  }
}

export async function doubtOwner() {
  // A form that is on its way may be renewing the sign-in, as a change of password does.
  if (!owner || performance.now() - submittedAt < SUBMIT_MS) return;
  if ((await isStillTheirs()) === false) clear();
}

async function compareWithOtherTabs() {
  const seen = lastSeen();
  if (cleared || seen === owner) return;
  // Where another has been seen, no answer is reason enough.
  if (seen !== null) style.visibility = "hidden";
  const isTheirs = await isStillTheirs();
  if (!(isTheirs ?? seen === null)) return clear();
  style.visibility = "";
  if (isTheirs) announce();
}

function announce() {
  try {
    localStorage.setItem(SEEN, owner);
  } catch {
    // The storage is full. The other tabs still hear from their sockets.
  }
}

function clear() {
  if (cleared) return;
  cleared = true;
  document.dispatchEvent(new Event("before-clear"));
  style.display = "none";
  document.title = "";
  if (lastSeen() === owner) localStorage.removeItem(SEEN);
  location.replace(`${signedOutUrl}?${new URLSearchParams({ owner, next: location.pathname + location.search })}`);
}

if (owner !== undefined) announce();
if (owner) {
  addEventListener("storage", ({ key }) => key === SEEN && compareWithOtherTabs());
  // A tab that was asleep, or kept for Back, has heard nothing.
  addEventListener("pageshow", ({ persisted }) => persisted && compareWithOtherTabs());
  document.addEventListener("visibilitychange", () => document.hidden || compareWithOtherTabs());
  addEventListener("submit", (event) => event.defaultPrevented || (submittedAt = performance.now()));
  // No "Leave this page?" may hold it open. This listener is the first, since page.js starts with this module.
  addEventListener("beforeunload", (event) => cleared && event.stopImmediatePropagation());
}
