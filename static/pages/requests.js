// What htmx requests and our own fetches have in common.

export function requestHeaders() {
  // Signing in again in another tab changes the token, so the cookie is fresher than the page.
  const token = document.cookie.match(/(?:^|; )progtutor_csrf=([^;]+)/)?.[1] ?? document.body.dataset.csrf;
  return { "X-CSRFToken": token, "HX-Request": "true" };
}

/** What to tell the person about a failed request. The server words its own refusals. */
export function problemIn(status, text) {
  const { unreachable, gone, broken } = document.body.dataset;
  if ([401, 409, 413, 429].includes(status)) return text;
  return { 0: unreachable, 404: gone }[status] ?? broken;
}
