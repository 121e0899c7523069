// What forms, htmx requests and our own fetches have in common: each says whose page it comes from.

import { doubtOwner, ownerHeaders } from "./owner.js";

const TOKEN_FIELD = "csrfmiddlewaretoken";
const OWNER_FIELD = "page_owner";
const { owner, csrf } = document.body.dataset;

// Signing in again changes the token, so the cookie is fresher than the page. It may be someone else's, so
// it is used only beside the owner's mark.
const token = () => (owner && document.cookie.match(/(?:^|; )progtutor_csrf=([^;]+)/)?.[1]) || csrf;
const headers = () => ({ ...ownerHeaders, "X-CSRFToken": token() });

document.addEventListener("formdata", ({ formData }) => {
  if (formData.has(OWNER_FIELD)) formData.set(TOKEN_FIELD, token());
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  Object.assign(detail.headers, headers());
  for (const name of [TOKEN_FIELD, OWNER_FIELD]) detail.formData.delete(name);
});

document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  xhr.addEventListener("load", () => xhr.status === 401 && doubtOwner());
});

export async function post(address, fields, options) {
  const response = await fetch(address, { ...options, method: "POST", headers: headers(), body: new URLSearchParams(fields) });
  if (response.status === 401) doubtOwner();
  return response;
}

/** What to tell the person about a failed request. The server words its own refusals. */
export function problemIn(status, text) {
  const { unreachable, gone, broken } = document.body.dataset;
  if ([401, 409, 413, 429].includes(status)) return text;
  return { 0: unreachable, 404: gone }[status] ?? broken;
}
