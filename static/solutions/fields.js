// The editor's fields: reading and filling them, and adding, moving and removing steps and hints.

const editor = document.getElementById("editor");
const values = document.getElementById("values");
const removed = new Map();

const sectionOf = (name) => editor.querySelector(`[data-section="${name}"]`);
const listOf = (section) => section.querySelector(".wordings");
const fieldsOf = (section) => [...listOf(section).querySelectorAll("textarea")];
const textsOf = (name) => fieldsOf(sectionOf(name)).map((field) => field.value);

export function read() {
  return { steps: textsOf("steps"), conclusion: textsOf("conclusion")[0], hints: textsOf("hints") };
}

export function write({ steps, conclusion, hints }) {
  for (const [name, texts] of Object.entries({ steps, conclusion: [conclusion], hints })) {
    const section = sectionOf(name);
    while (fieldsOf(section).length < texts.length) append(section);
    while (fieldsOf(section).length > texts.length) listOf(section).lastElementChild.remove();
    fieldsOf(section).forEach((field, index) => {
      if (field.value === texts[index]) return;
      const { selectionStart, selectionEnd } = field;
      field.value = texts[index];
      field.setSelectionRange(selectionStart, selectionEnd);
    });
  }
  renumber();
}

/** Copies each problem of the list to the field that it is about. */
export function markProblems() {
  for (const item of editor.querySelectorAll(".wording")) {
    const field = item.querySelector("textarea");
    const notes = item.querySelector(".wording-problems");
    const problems = [...document.querySelectorAll(`#problems [data-place="${field.id}"]`)];
    notes.replaceChildren(
      ...problems.map(({ lastElementChild, className }) => Object.assign(lastElementChild.cloneNode(true), { className })),
    );
    field.setAttribute("aria-invalid", problems.some((problem) => problem.matches(".bad")));
  }
}

function append(section) {
  listOf(section).append(section.querySelector("template").content.cloneNode(true));
  return listOf(section).lastElementChild;
}

function renumber() {
  for (const section of editor.querySelectorAll("[data-section]")) {
    [...listOf(section).children].forEach((item, index) => {
      const id = `${section.dataset.section}-${index + 1}`;
      const field = item.querySelector("textarea");
      field.id = item.querySelector("label").htmlFor = id;
      field.setAttribute("aria-describedby", (item.querySelector(".wording-problems").id = `${id}-problems`));
      item.querySelector("[data-number]")?.replaceChildren(index + 1);
      fit(field);
    });
    section.querySelector('[data-do="putBack"]')?.toggleAttribute("hidden", !removed.get(section)?.length);
  }
}

function fit(field) {
  if (CSS.supports("field-sizing", "content")) return;
  field.rows = 1;
  while (field.scrollHeight > field.clientHeight + 1 && field.rows < 30) field.rows += 1;
}

function changed() {
  renumber();
  editor.dispatchEvent(new Event("input"));
}

// The neighbour is what moves, so that the pressed button keeps the focus.
const commands = {
  add: (section) => append(section).querySelector("textarea").focus(),
  up: (section, item) => item.previousElementSibling && item.after(item.previousElementSibling),
  down: (section, item) => item.nextElementSibling && item.before(item.nextElementSibling),
  remove(section, item) {
    const place = [...listOf(section).children].indexOf(item);
    if (item.querySelector("textarea").value) removed.set(section, [...(removed.get(section) ?? []), { item, place }]);
    item.remove();
    section.querySelector('[data-do="add"]').focus();
  },
  putBack(section) {
    const { item, place } = removed.get(section).pop();
    listOf(section).insertBefore(item, listOf(section).children[place] ?? null);
    item.querySelector("textarea").focus();
  },
  insert(section, item) {
    const field = item.querySelector("textarea");
    values.returnValue = "";
    values.onclose = () => {
      if (!("visited" in field.dataset)) field.setSelectionRange(field.value.length, field.value.length);
      field.focus();
      if (!values.returnValue) return;
      const space = /[\p{L}\d.,:\]]$/u.test(field.value.slice(0, field.selectionStart)) ? " " : "";
      field.setRangeText(space + values.returnValue, field.selectionStart, field.selectionEnd, "end");
      changed();
    };
    values.showModal();
  },
};

editor.addEventListener("click", ({ target }) => {
  const command = target.closest("[data-do]")?.dataset.do;
  if (!command) return;
  commands[command](target.closest("[data-section]"), target.closest(".wording"));
  changed();
});
editor.addEventListener("focusin", ({ target }) => (target.dataset.visited = ""));
editor.addEventListener("input", ({ target }) => target.matches("textarea") && fit(target));
renumber();
