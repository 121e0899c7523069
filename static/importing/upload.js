// A file that is chosen, or dropped anywhere on the page, goes straight to its preview.

const form = document.getElementById("upload");
const problem = document.getElementById("problem");
const reading = document.getElementById("reading");
const hasFiles = (event) => event.dataTransfer.types.includes("Files");

function refuse(message) {
  problem.textContent = message;
  problem.hidden = false;
  form.file.value = "";
}

form.file.addEventListener("change", () => form.file.files.length && form.requestSubmit());

form.addEventListener("submit", (event) => {
  const size = form.file.files[0]?.size ?? new Blob([form.text.value]).size;
  if (size > Number(form.dataset.limit)) {
    event.preventDefault();
    refuse(form.dataset.tooLarge);
  }
  reading.hidden = event.defaultPrevented;
});

// Back shows the page as it was left. The same file, once mended, must count as a new choice.
addEventListener("pageshow", () => {
  reading.hidden = true;
  form.file.value = "";
});

document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.add("dragging");
});

document.addEventListener("dragleave", () => form.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  form.classList.remove("dragging");
  if (event.dataTransfer.files.length !== 1) return refuse(form.dataset.tooMany);
  form.file.files = event.dataTransfer.files;
  form.requestSubmit();
});
