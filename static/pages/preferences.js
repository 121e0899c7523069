// Switches that this browser remembers. One that is off sets `data-NAME="off"` on the root element.

for (const box of document.querySelectorAll("[data-preference]")) {
  const name = box.dataset.preference;
  const apply = () => (document.documentElement.dataset[name] = box.checked ? "on" : "off");
  box.checked = localStorage.getItem(`preference:${name}`) !== "off";
  apply();
  box.addEventListener("change", () => localStorage.setItem(`preference:${name}`, apply()));
}
