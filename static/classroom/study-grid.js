// Ties a spreadsheet question's grid to the answer box.

export function linkGrid(sheet, field, reading) {
  const outline = () => {
    const read = new Set(reading.querySelector("[data-reads]")?.dataset.reads.split(" "));
    for (const cell of sheet.querySelectorAll("[data-cell]")) cell.classList.toggle("read", read.has(cell.dataset.cell));
  };
  new MutationObserver(outline).observe(reading, { childList: true });
  sheet.addEventListener("after-morph", outline);

  sheet.addEventListener("click", ({ target }) => {
    // A student who is selecting a cell's text wants to copy it.
    if (!target.dataset.cell || !field.offsetParent || String(getSelection()).trim()) return;
    const { value, selectionStart: start, selectionEnd: end } = field;
    // A second cell straight after a first makes a range.
    const lead = value ? (/[a-z]\$?\d+$/i.test(value.slice(0, start)) ? ":" : "") : "=";
    field.setRangeText(lead + target.dataset.cell, start, end, "end");
    field.focus({ preventScroll: true });
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
