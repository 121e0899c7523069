// A value that is put into the text of some maths stays in one piece: with a = -3, `a + "^2"` is (-3)^2.
//
// The program's own strings are as JavaScript makes them. Each one that was put together has a twin, in which
// the values are marked, and the twin is read where the text is used as maths.

const twins = new Map();
// Runs of text that do not mean what was put together, such as "-3^". They show where a twin was lost.
const misleading = new Set();
const MARKED = /\ue000([^\ue000\ue001]*)\ue001/g;
const LONGEST_MATHS = 2000;
const MOST_TWINS = 1000;
const IS_RAISED = /^\s*(?:\^|\*\*\s*[\d(\ue000a-z-]|[²³])/;
let watchesSplices = false;

const unmarked = (twin) => /[\ue000\ue001]/g[Symbol.replace](twin, "");

function marked(x) {
  x = loneSolution(x);
  const text = `${x}`;
  const isFraction = /^-?\d+\/\d+$/.test(text);
  if (typeof x === "string" && !isFraction && twins.has(x)) return twins.get(x);
  const isValue = isNumber(x) || typeof x === "bigint" || expressions.has(x) || /^-\d[\d.]*$/.test(text);
  return isValue || isFraction ? `\ue000${text}\ue001` : text;
}

function needsBrackets(value, before, after) {
  if (/[=<>]/.test(value)) return false;
  if (!expressions.has(value)) return /^-[^/]*$/.test(value) && IS_RAISED.test(after);
  if (IS_RAISED.test(after) || /[/^]\s*$/.test(before)) return /\W/.test(value);
  const isFactor = /[-*\d)\ue001]\s*$/.test(before) || /^(?:\s*[*/(]|[a-z]\b|\ue000)/.test(after);
  return isFactor && / [-+] |^-|\//.test(value);
}

/** "2" and 3 may be 23 or a product, "x" and -3 a product or a difference, and "1/2" and "^2" either power. */
function isUnclear(value, before, after) {
  if (expressions.has(value)) return false;
  if (/\//.test(value)) return IS_RAISED.test(after) || /[/^]\s*$/.test(before);
  return (value[0] === "-" ? /[\w)\ue001]$/ : /\D/.test(value) ? /[\d\ue001]$/ : /\d$/).test(before);
}

const eachValue = (twin, change) =>
  MARKED[Symbol.replace](twin, (whole, value, at) =>
    quietly(() => change(value, twin.slice(Math.max(at - 9, 0), at), twin.substr(at + whole.length, 9))),
  );

/** The text of a twin, which is kept. */
function spliced(twin) {
  const text = unmarked(twin);
  if (text === twin || text.length > LONGEST_MATHS) return text;
  if (twins.size === MOST_TWINS) twins.clear();
  twins.set(text, twin);
  // Most text holds only whole numbers that stand apart.
  if (!/\d\ue000|\ue000\d*[^\d\ue001]/.test(twin)) return text;
  eachValue(twin, (value, before, after) => {
    const left = /[\w)/^]?\s*$/.exec(unmarked(before))[0];
    const right = unmarked(IS_RAISED.exec(after)?.[0] ?? "");
    if (isUnclear(value, before, after)) misleading.add(left + value + right);
    else if (right && needsBrackets(value, before, after)) misleading.add(value + right);
  });
  return text;
}

/** Text such as "x + 1" has no brackets of its own, so an operator beside it would take only one term. */
function noteLooseSum(text, before, after) {
  const left = /[-*/^]\s*$/.exec(before)?.[0] ?? "";
  const right = /^\s*[*/^²³]/.exec(after)?.[0] ?? "";
  if (!(left || right) || expressions.has(text) || !/^-?[\w(][^=<>]*[\w)]$/.test(text)) return;
  let outside = text;
  while (/\([^()]*\)/.test(outside)) outside = /\([^()]*\)/g[Symbol.replace](outside, "a");
  if (/\w\s*[-+]\s*\w/.test(outside)) misleading.add(left + withBrackets(text) + right);
}

/** `a + b`. A left side that was itself put together may still be growing, as in `"x + " + a + "*y"`. */
function joinedText(a, b) {
  if (typeof a === "string" && typeof b === "string") {
    if (!twins.has(a)) noteLooseSum(a, "", b);
    noteLooseSum(b, a, "");
  }
  return spliced(marked(a) + marked(b));
}

const templatePiece = (x) => (typeof x === "string" ? `\ue002${marked(x)}\ue003` : marked(x));

function filledTemplate(twin) {
  return spliced(
    /\ue002([^]*?)\ue003/g[Symbol.replace](twin, (whole, piece, at) => {
      if (twin.length <= LONGEST_MATHS)
        quietly(() => noteLooseSum(unmarked(piece), twin.slice(0, at), twin.slice(at + whole.length)));
      return piece;
    }),
  );
}

function withBrackets(text) {
  if (!twins.has(text)) return text;
  return eachValue(twins.get(text), (value, ...around) =>
    needsBrackets(value, ...around) ? `(${value})` : value,
  );
}

/** Text as algebra is to read it. */
function asMaths(text) {
  text = withBrackets(text);
  const run = quietly(() => [...misleading].find((each) => text.includes(each)));
  if (run === undefined) return text;
  refuse(`"${run.trim()}" is unclear. Put brackets and * around each value in the text, as in \`2*(\${a})^2\`.`);
}

function watchSplices() {
  watchesSplices = true;
  const markedItem = (x) => (x == null ? x : marked(x));
  wrap(Array.prototype, ["join"], (method) =>
    function (separator) {
      const items = Array.prototype.map.call(this, markedItem);
      return spliced(method.call(items, markedItem(separator)));
    },
  );
  wrap(String.prototype, ["concat"], (method) =>
    function (...pieces) {
      return spliced(method.apply(marked(String(this)), pieces.map(marked)));
    },
  );
  wrap(String.prototype, ["replace", "replaceAll"], (method) =>
    function (pattern, value) {
      const put = typeof value === "function" ? (...found) => marked(value(...found)) : marked(value);
      return spliced(method.call(this, pattern, put));
    },
  );
  wrap(String, ["raw"], (method) => (parts, ...values) => spliced(method(parts, ...values.map(marked))));
}
