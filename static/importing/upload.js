// A file that is chosen, or dropped anywhere on the page, goes straight to its preview.

const OTHER_FIELDS_BYTES = 1000;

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
  const file = form.file.files[0];
  // A line's end is sent as two bytes, and the server's limit counts the form's other fields too.
  const pasted = new Blob([form.text.value.replaceAll("\n", "\r\n")]).size + OTHER_FIELDS_BYTES;
  const isTooLong = pasted > Number(form.dataset.pasteLimit);
  if (file ? file.size > Number(form.dataset.limit) : isTooLong) {
    event.preventDefault();
    refuse(file ? form.dataset.tooLarge : form.dataset.tooLong);
  } else if (isTooLong) {
    form.text.value = ""; // The file is read in its place.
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
