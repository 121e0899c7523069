// Which of a finished program's values is its answer.

// Letters are listed, since V8 takes milliseconds to read a \p{L}, in every context.
const WHOLE_NUMERAL = /^([+-]?)((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)$/;
// The words before a result, as in "Total: 42", "the cost is $5" and "area = 12". "x = 2" is no label.
const LABEL =
  /^[^]*[A-Za-zÀ-ÖØ-ɏ]{2}[^]*?(?:(?<!\d):|:(?!\d)|\s(?:is|are|equals))\s*|^[^=]*[A-Za-zÀ-ÖØ-ɏ]{3}[^=]*=\s*(?=[^=]*$)/;
// The "12 * 4 =" of "12 * 4 = 48".
const WORKING = /^[-+*/^×÷!\d\s.,$£€()%]+=\s*(?=[^=]*$)/;
const AMOUNT =
  /^(-?)[$£€¥]?(-?\d[\d,.]*?(?:e[+-]?\d+)?)(?:%|°|\s+[A-Za-zÀ-ÖØ-ɏ][A-Za-zÀ-ÖØ-ɏ\s/²³°'-]*)?[.!]?$/;
const CHANGES_THE_AMOUNT =
  /\b(?:hundred|thousand|[mb]illion|trillion|dozen|half|pi|[ap]m|squared|cubed|not|than|least|most)\b|π/i;

/** The object that `JSON.stringify` wrote, after any label, or null. "[2, 3]" may be an interval. */
function objectIn(text) {
  const json = /^[^{\d]*(\{\s*"[^]*\})$/.exec(text)?.[1];
  return json ? attempt(() => parseExactly(json))?.value : null;
}

function numberIn(text) {
  const match = WHOLE_NUMERAL.exec(text);
  if (!match) return null;
  const [, sign, numeral] = match;
  const size = standsFor.has(numeral)
    ? standsFor.get(numeral)
    : exactNumeral(NUMERAL.exec(ungrouped(numeral)));
  if (size === 0 && standsFor.has(numeral)) state.doubt = true;
  return sign === "-" ? opposite(size) : size;
}

function amountIn(text) {
  const match = CHANGES_THE_AMOUNT.test(text) ? null : AMOUNT.exec(text);
  return match && numberIn(match[1] + match[2]);
}

/** The number that a sentence reports, or else the text without its label. */
function resultInText(text, wasLogged) {
  text = text.trim();
  if (expressions.has(text) || text.length > 2000) return numberIn(text) ?? text;
  const object = text[text.length - 1] === "}" && objectIn(text);
  if (object) return unwrapped(object);
  const label = (LABEL.exec(text) ?? (wasLogged ? WORKING.exec(text) : null))?.[0] ?? "";
  const rest = quietly(() => text.slice(label.length));
  // "Width: 3, height: 4" reports two things.
  if (/[:=]\s*\S*\d/.test(label) || rest === "") return text;
  const opening = /^(?:[A-Za-zÀ-ÖØ-ɏ'’]+\s+){2,}|^(?:approximately|about|exactly)\s+/.exec(rest)?.[0] ?? "";
  if (CHANGES_THE_AMOUNT.test(opening)) return rest;
  return (
    numberIn(rest) ??
    (label || opening || wasLogged ? amountIn(quietly(() => rest.slice(opening.length))) : null) ??
    rest
  );
}

/** An object stands for its `answer`, its only value, or the text that its own class gives it. */
function unwrapped(x) {
  if (isPrimitive(x) || typeof x === "function" || solutionSets.has(x) || x instanceof Date) return x;
  if (Array.isArray(x)) return x.length === 1 ? x[0] : x;
  if (x instanceof Error) return undefined;
  if ("answer" in x) return x.answer;
  if (typeof x.toString === "function" && x.toString !== Object.prototype.toString) return x.toString();
  const values = Object.values(x);
  return values.length === 1 ? values[0] : x;
}

function describeAnswer(x) {
  x = unwrapped(x);
  if (typeof x === "string") x = resultInText(x, false);
  if (typeof x === "string" && /^[\s,]*$/.test(x)) throw { unusable: "empty" };
  const unusable =
    typeof x === "string" &&
    !expressions.has(x) &&
    /\b(?:NaN|undefined|Infinity)\b|\[object |\[function /.exec(x);
  if (unusable) throw { unusable: unusable[0].startsWith("[") ? "an object" : unusable[0], inside: true };
  const value = quietly(() => describe(x, true));
  return { ...value, exact: value.exact && !state.doubt };
}
