// The result that a line of text reports. Where that is in doubt, `{ambiguous}` is thrown with the reason.

// Letters are listed, since V8 takes milliseconds to read a \p{L}, in every context.
const WHOLE_NUMERAL = /^([+-]?)((?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?)$/;
// The words before a result, as in "Total: 42", "the cost is $5" and "area = 12". "x = 2" is no label.
const LABEL =
  /^[^]*[A-Za-zÀ-ÖØ-ɏ]{2}[^]*?(?:(?<!\d):|:(?!\d)|\s(?:is|are|equals)\b)\s*|^[^=]*[A-Za-zÀ-ÖØ-ɏ]{3}[^=]*=\s*(?=[^=]*$)/;
const LABELLED_NUMBER = /(?:[:=]|\b(?:is|are|equals)\b)\s*\S*\d/;
// The "12 * 4 =" of "12 * 4 = 48".
const WORKING = /^[-+*/^×÷!\d\s.,$£€()%]+=\s*(?=[^=]*$)/;
const AMOUNT =
  /^(-?)[$£€¥]?(-?\d[\d,.]*?(?:e[+-]?\d+)?)(?:%|°|\s+[A-Za-zÀ-ÖØ-ɏ][A-Za-zÀ-ÖØ-ɏ\s/²³°'-]*)?[.!]?$/;
const CHANGES_THE_AMOUNT =
  /\b(?:hundred|thousand|[mb]illion|trillion|dozen|half|pi|[ap]m|squared|cubed|not|than|least|most)\b|π|\d\s+(?:[xyzik]|halves|thirds?|quarters?|(?:fif|six|seven|eigh|nin|ten|twelf|hundred|thousand)ths?)(?![\w/])/i;
// What stands right before a number and makes it another, as in "x > 42" and "minus 3".
const QUALIFIER =
  /(?:\b(?:minus|negative|under|over|above|below|up to|root of|one (?:to|in))|(?<![-=>])[<>!]=|(?<![-=>])[<>]|[-−≤≥≠±√∛^/])\s*[$£€¥]?\s*$/i;
// The words that can join several numbers into one result, as in "2 hours 30 minutes" and "w = 2 or w = 3".
const JOINING_WORDS =
  /(?<![A-Za-z])(?:and|or|out of|by|to|in|remainder|[ap]m|sqrt|pi|sin|cos|tan|ln|log|[A-Za-z]|[ckm][gml]|ft|feet|oz|(?:year|month|week|day|hour|hr|min(?:ute)?|sec(?:ond)?|foot|inche?|pound|lb|ounce|dollar|cent)s?)(?![A-Za-z])|\w+\s*[:=](?=\s*\S*\d)/gi;
const A_WORD = /[A-Za-zÀ-ÖØ-ɏ\u0400-\u1fff\u3040-\ud7ff]/;
const WORDS_IN_A_ROW = /[A-Za-zÀ-ÖØ-ɏ],? +[a-zà-öø-ÿ]|\b(?:is|are|for)\b/;

// The numerals in the program's own text.
let writtenNumerals = [];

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

/** Without the 2 of "cm^2" or of "x2". */
const numeralsIn = (text) => NUMERALS[Symbol.match](/(?:\^|\b[A-Za-z]+)\d+/g[Symbol.replace](text, "")) ?? [];

/** Whether the program wrote every number in the text itself, and so worked none of them out. */
function hasOnlyGivens(text) {
  const givens = writtenNumerals.map(Number);
  return numeralsIn(text).every((numeral) => givens.includes(Number(ungrouped(numeral))));
}

/** The text without its label, and without "for 3 items". What is left out holds no result. */
function withoutLabel(text, wasPrinted) {
  const label = LABEL.exec(text)?.[0] ?? "";
  let rest = text.slice(label.length);
  if (rest === "" || LABELLED_NUMBER.test(label)) return text;
  // Where the result is a given too, nothing tells it from the numbers in its label.
  const rivals = numeralsIn(/\bfor \S+/g[Symbol.replace](label, ""));
  if (!hasOnlyGivens(label) || (rivals.length > 0 && hasOnlyGivens(rest))) return text;
  if (wasPrinted) rest = WORKING[Symbol.replace](rest, "");
  const [, amount, purpose] = /^(\S*\d\S*(?: [^\s\d]+)?) for (.*\d.*)$/.exec(rest) ?? [];
  return label && purpose && hasOnlyGivens(purpose) ? amount : rest;
}

/** The one number that a text reports; or else the text, for the marker to read. */
function resultInText(text, wasPrinted) {
  text = text.trim();
  if (expressions.has(text) || text.length > 2000) return numberIn(text) ?? text;
  const object = text[text.length - 1] === "}" && objectIn(text);
  if (object) return unwrapped(object);
  const rest = quietly(() => withoutLabel(text, wasPrinted));
  const count = expressions.has(rest) ? 0 : numeralsIn(rest).length;
  // Text that the program names as its answer, such as "5 March 2024", is in less doubt than a print.
  const prose = wasPrinted ? A_WORD : WORDS_IN_A_ROW;
  if (count > 1 && prose.test(JOINING_WORDS[Symbol.replace](rest, "&")))
    throw { ambiguous: "It gives a sentence with several numbers." };
  // In "97 is prime" the number is what is spoken of.
  if (count > 1 || /\d is\b/.test(rest)) return exactlyWritten(rest);
  const opening = /^(?:[A-Za-zÀ-ÖØ-ɏ'’]+\s+){2,}|^(?:approximately|about|exactly)\s+/.exec(rest)?.[0] ?? "";
  if (CHANGES_THE_AMOUNT.test(opening) || QUALIFIER.test(opening)) return rest;
  const isAmount = rest !== text || opening || wasPrinted;
  const amount = isAmount ? amountIn(quietly(() => rest.slice(opening.length))) : null;
  return numberIn(rest) ?? amount ?? exactlyWritten(rest);
}

/** "x = 1/3" for the "x = 0.3333333333333333" that the program wrote. */
function exactlyWritten(text) {
  return /(?<== )-?([\d.]+)(?=$|,| or | and )/g[Symbol.replace](text, (signed, numeral) =>
    standsFor.has(numeral) && !isRough(standsFor.get(numeral))
      ? describeNumber(numberIn(signed)).text
      : signed,
  );
}

/** The result that the arguments of one `console.log` report. */
function resultInPrint(values) {
  values = values.map((x) => (values.length > 1 ? loneSolution(x) : x));
  const isText = (x) => typeof x === "string" && !expressions.has(x);
  const first = values.findIndex((x) => !isText(x));
  const label = values.slice(0, Math.max(first, 0)).join(" ");
  const listed = values.slice(first).filter((x) => !(isText(x) && /^\s*(?:and|or|,)\s*$/.test(x)));
  if (first >= 0 && !/\d/.test(label) && !QUALIFIER.test(label) && !CHANGES_THE_AMOUNT.test(label)) {
    if (listed.length === 1) return listed[0];
    if (listed.every(isNumber)) return listed;
  }
  const missing = values.filter((x) => x == null || isSpecial(x));
  if (missing.length > 0) return missing[0];
  const others = values.filter((x) => !isText(x));
  let line = values.map((x) => logText(x)).join(" ");
  if (others.length === 1 && !/\d/.test(values.filter(isText).join()) && !isNumber(others[0]))
    return others[0];
  if (/\d[^\d\n]*\n\D*\d/.test(line) && !objectIn(line.trim()))
    throw { ambiguous: "It prints several lines of values." };
  // The spaces that console.log puts between its arguments are no part of "3/4" or "-$3".
  line = /(\d) ([/:]) |([:=] -[$£€¥]?|[$£€¥^]) +| +([,%°])/g[Symbol.replace](line, "$1$2$3$4");
  line = /(?<=\d) +(?=[A-Za-z]\w* =)/g[Symbol.replace](/ {2,}/g[Symbol.replace](line, " "), ", ");
  return resultInText(line, true);
}
