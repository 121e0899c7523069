// Keeps a preview's choices consistent, and in the address, so that a reload keeps them.

const form = document.getElementById("choices");
const MAY_REPEAT = ["none", "tags"];

// A role moves to the column that was given it last. This runs before htmx sends the form.
form.addEventListener(
  "change",
  ({ target }) => {
    if (MAY_REPEAT.includes(target.value)) return;
    for (const other of target.closest(".mapping")?.querySelectorAll("select") ?? []) {
      if (other !== target && other.value === target.value) other.value = "none";
    }
  },
  { capture: true },
);

form.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) history.replaceState(null, "", detail.xhr.responseURL);
});
