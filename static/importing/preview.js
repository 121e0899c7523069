// The teacher's choices live in the address, so that a reload keeps them.

document.getElementById("choices").addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) history.replaceState(null, "", detail.xhr.responseURL);
});
