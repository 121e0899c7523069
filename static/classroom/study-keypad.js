// The maths keypad. On a touch screen it takes the place of the phone's own keyboard, until "abc" is pressed.

const touch = matchMedia("(pointer: coarse)").matches;

export class Keypad {
  constructor(element, field, toggle) {
    Object.assign(this, { element, field, toggle });
    if (touch) field.inputMode = "none";
    else this.show(localStorage.getItem("keypad") === "shown");

    // A press must not take the focus, and with it the caret, from the field.
    for (const part of [element, toggle]) part.addEventListener("mousedown", (event) => event.preventDefault());
    element.addEventListener("click", ({ target }) => this.press(target.closest("button")?.dataset ?? {}));
    toggle.addEventListener("click", () => this.choose(element.hidden));
    field.addEventListener("click", () => field.inputMode === "none" && this.show(true));
  }

  show(shown) {
    this.element.hidden = !shown;
    this.toggle.setAttribute("aria-expanded", shown);
  }

  /** Make room for what comes after an answer. A large screen has room for both. */
  putAway() {
    if (!touch) return;
    this.show(false);
    this.field.blur();
  }

  choose(shown) {
    localStorage.setItem("keypad", shown ? "shown" : "hidden");
    this.show(shown);
    if (shown) this.useKeyboard("none");
  }

  useKeyboard(mode) {
    // A phone looks at the mode only as the field takes the focus.
    this.field.blur();
    if (touch) this.field.inputMode = mode;
    this.field.focus();
  }

  press({ types, closes, page, do: action }) {
    if (types) this.type(types, closes);
    else if (page) this.turnTo(page);
    else if (action === "erase") this.erase();
    else if (action === "left") this.moveTo(this.field.selectionStart - 1);
    else if (action === "right") this.moveTo(this.field.selectionEnd + 1);
    else if (action === "hide") this.choose(false);
    else if (action === "letters") {
      this.show(!touch);
      this.useKeyboard("text");
    }
  }

  type(text, closes) {
    const { value, selectionStart: start, selectionEnd: end } = this.field;
    // A bracket that a key has already closed is stepped over.
    const balanced = value.split("(").length === value.split(")").length;
    if (text === ")" && value[end] === ")" && balanced) return this.moveTo(end + 1);
    const inside = closes ? value.slice(start, end) : "";
    this.replace(start, end, text + inside + closes, start + text.length + inside.length);
  }

  erase() {
    const { value, selectionStart: start, selectionEnd: end } = this.field;
    if (start !== end) return this.replace(start, end, "", start);
    const last = value.slice(0, start).match(/(?:sin|cos|tan|ln|√)\($| or $|.$/su)?.[0] ?? "";
    const emptyBrackets = last.endsWith("(") && value[end] === ")";
    this.replace(start - last.length, emptyBrackets ? end + 1 : end, "", start - last.length);
  }

  replace(start, end, text, caret) {
    this.field.setRangeText(text, start, end);
    this.moveTo(caret);
    this.field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  moveTo(position) {
    const caret = Math.max(0, position);
    this.field.focus({ preventScroll: true });
    this.field.setSelectionRange(caret, caret);
    if (caret >= this.field.value.length) this.field.scrollLeft = this.field.scrollWidth;
  }

  turnTo(page) {
    for (const keys of this.element.querySelectorAll("[data-keys]")) keys.hidden = keys.dataset.keys !== page;
    for (const tab of this.element.querySelectorAll("[data-page]")) {
      tab.setAttribute("aria-pressed", tab.dataset.page === page);
    }
  }
}
