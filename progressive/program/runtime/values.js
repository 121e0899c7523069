// Values as people and the marker read them: `{text, exact, latex, decimal}`, as in execution.py.

const LONGEST_DECIMAL = 100;
const SHOWN_ITEMS = 20;

const numeralLatex = (numeral) => /e\+?(-?\d+)$/[Symbol.replace](numeral, " \\times 10^{$1}");

function rootForm(inside, index, isBare) {
  if (index === 2n) return { text: `sqrt(${inside.text})`, latex: `\\sqrt{${inside.latex}}` };
  return {
    text: `${isBare ? inside.text : `(${inside.text})`}^(1/${index})`,
    latex: `\\sqrt[${index}]{${inside.latex}}`,
  };
}

function powerForm(atom, { num, den }) {
  let form = atom === PI_ATOM ? { text: "pi", latex: "\\pi" } : atom.terms ? termsForm(atom.terms) : atom;
  const isBare = atom === PI_ATOM || (!atom.terms && /^\w+(\([^()]*\))?$/.test(atom.text));
  if (!isBare && (num > 1n || den === 1n)) {
    form = {
      text: `(${form.text})`,
      latex: `\\left(${form.latex}\\right)`,
      alone: num === 1n ? form.latex : null,
    };
  }
  if (num > 1n) form = { text: `${form.text}^${num}`, latex: `{${form.latex}}^{${num}}` };
  return den === 1n ? form : rootForm(form, den, isBare && num === 1n);
}

function productForm(integer, forms) {
  if (integer !== 1n || forms.length === 0) forms = [{ text: `${integer}`, latex: `${integer}` }, ...forms];
  const latex = forms.map((form) => form.latex).join(" ");
  return {
    text: forms.map((form) => form.text).join("*"),
    latex,
    alone: forms.length === 1 && forms[0].alone,
    count: forms.length,
  };
}

/** The size of a term, with its integer roots gathered under one sign. */
function termForm({ coefficient, powers }) {
  const above = [];
  const below = [];
  const roots = powers.filter((p) => p.atom.integer);
  if (roots.length > 0) {
    const index = roots.reduce((k, p) => (k * p.exponent.den) / gcdOf(k, p.exponent.den), 1n);
    const inside = roots.reduce(
      (n, p) => n * p.atom.integer ** ((p.exponent.num * index) / p.exponent.den),
      1n,
    );
    above.push(rootForm({ text: `${inside}`, latex: `${inside}` }, index, true));
  }
  for (const { atom, exponent } of powers) {
    if (!atom.integer) (exponent.num > 0n ? above : below).push(powerForm(atom, sizeOf(exponent)));
  }
  const top = productForm(absolute(coefficient.num), above);
  if (coefficient.den === 1n && below.length === 0) return top;
  const bottom = productForm(coefficient.den, below);
  return {
    text: `${top.text}/${bottom.count > 1 ? `(${bottom.text})` : bottom.text}`,
    latex: `\\frac{${top.alone || top.latex}}{${bottom.alone || bottom.latex}}`,
  };
}

function termsForm(terms) {
  const form = { text: "", latex: "" };
  terms.forEach((term, i) => {
    const isNegative = term.coefficient.num < 0n;
    const sign = i === 0 ? (isNegative ? "-" : "") : isNegative ? " - " : " + ";
    const { text, latex } = termForm(term);
    form.text += sign + text;
    form.latex += sign + latex;
  });
  return form;
}

function describeNumber(x, digits = 20) {
  const plain = (text, exact) => ({ text, exact, latex: numeralLatex(text), decimal: "", number: true });
  if (!(x instanceof Real)) return plain(String(x), typeof x === "bigint" || isSafeInteger(x));
  if (x.rough) return plain(minusSign(x) + approximateNumeral(x, digits, digits / 2), false);
  const numeral = x instanceof Ratio ? terminatingNumeral(x) : null;
  if (numeral !== null && (x.den === 1n || numeral.length <= LONGEST_DECIMAL))
    return plain(minusSign(x) + numeral, true);
  const { text, latex } = termsForm(termsOf(x));
  return { text, exact: true, latex, decimal: minusSign(x) + approximateNumeral(x, 12, 7), number: true };
}

/** For a step: a number that would fill the page is cut short. */
function describeBriefly(x) {
  const q = lifted(x);
  const isHuge = isExactRatio(q) && absolute(q.num) >> 8192n > 0n;
  return { ...describeNumber(isHuge ? shortened(q) : x), bigint: typeof x === "bigint" };
}

function kindOf(x) {
  if (x === undefined || x === null || isSpecial(x)) return String(x);
  return Array.isArray(x) ? "a list" : typeof x === "object" ? "an object" : `a ${typeof x}`;
}

const words = (text, exact = true) => ({ text, exact, latex: "", decimal: "" });

function describeText(text) {
  if (expressions.has(text)) return { ...words(text), latex: expressions.get(text) };
  return words(text, standsFor.size === 0 || inexactNumerals(text).length === 0);
}

function joined(parts, separator, [open, close] = ["", ""]) {
  const each = (field) => parts.map((part) => part[field] || part.text);
  return {
    text: open + each("text").join(separator) + close,
    exact: parts.every((part) => part.exact),
    latex: parts.every((part) => part.latex) ? open + each("latex").join(`${separator}\\ `) + close : "",
    decimal: parts.some((part) => part.decimal) ? open + each("decimal").join(separator) + close : "",
  };
}

function named(name, value) {
  const label = (text) => text && `${name} = ${text}`;
  return {
    ...value,
    text: label(value.text),
    latex: /^[a-z]$/i.test(name) ? label(value.latex) : "",
    decimal: label(value.decimal),
  };
}

function describeSolutions(list, describeItem) {
  const { text, latex, names, isPoint, items } = solutionSets.get(list);
  if (items.length !== list.length || items.some((x, i) => x !== list[i])) return null;
  if (text) return { ...words(text), latex };
  const parts = items.map((x, i) =>
    solutionSets.has(x) ? describeItem(x) : named(names[isPoint ? i : 0], describeItem(x)),
  );
  const value = joined(parts, isPoint ? ", " : " or ");
  return { ...value, latex: / or \\ /g[Symbol.replace](value.latex, " \\text{ or } ") };
}

/**
 * Any value. It runs none of the program's own code. For an answer (`inFull`), nothing is left out, and
 * what cannot be part of an answer is thrown as `{unusable}`.
 */
function describe(x, inFull, depth = 0) {
  if (typeof x === "string")
    return describeText(inFull || x.length <= 500 ? x : `${/^[^]{500}/.exec(x)[0]}…`);
  if (typeof x === "boolean") return words(String(x));
  if (x == null || isSpecial(x) || typeof x === "function" || typeof x === "symbol") {
    if (inFull) throw { unusable: kindOf(x), inside: depth > 0 };
    return words(kindOf(x));
  }
  if (isNumber(x) || typeof x === "bigint") return inFull ? describeNumber(x) : describeBriefly(x);
  if (x instanceof Number) return describe(Number.prototype.valueOf.call(x), inFull, depth);
  if (x instanceof Date)
    return isSpecial(+x) ? describe(NaN, inFull) : words(/^.*(?=T00:00:00)|^.*/.exec(x.toISOString())[0]);
  if (depth > (inFull ? 6 : 2)) {
    if (inFull) throw { unusable: "nested too deeply" };
    return words("…");
  }

  const describeItem = (item) => describe(item, inFull, depth + 1);
  const solutions = solutionSets.has(x) ? describeSolutions(x, describeItem) : null;
  if (solutions) return solutions;
  const isList = Array.isArray(x) || x instanceof Set;
  const isData = (key) => "value" in Object.getOwnPropertyDescriptor(x, key);
  const source =
    isList || x instanceof Map
      ? x
      : Object.keys(x)
          .filter(isData)
          .map((key) => [key, x[key]]);
  const parts = [];
  for (const item of source) {
    if (parts.length === (inFull ? 100_000 : SHOWN_ITEMS)) {
      parts.push({ ...words("…"), latex: "\\dots" });
      break;
    }
    parts.push(isList ? describeItem(item) : named(describeItem(item[0]).text, describeItem(item[1])));
  }
  if (parts.length === 0) {
    if (inFull && depth === 0) throw { unusable: "empty" };
    return words("empty");
  }
  const value = joined(parts, ", ", depth > 0 ? ["(", ")"] : undefined);
  return isList && depth === 0 && !inFull ? { ...value, items: parts } : value;
}
