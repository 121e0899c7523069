// Which of the values that a program logs is its result.

// Units that one amount is split between.
const UNIT =
  /^\s*(?:year|month|week|day|hour|hr|min(?:ute)?|second|feet|foot|inche?|pound|ounce|dollar|cent)s?[,.]?(?: and)?\s*$/;
const ENDS_A_LABEL = /(?:[:=]|\bis|\bare)\s*[$£€¥]?$/;

/** A rule, a heading, a "Done" or a check that is logged after the result does not replace it. */
function isAfterword([first, ...rest]) {
  if (typeof first !== "string") return false;
  if (/^\W*(?:check|verif(?:y|ication))\s*(?::|\(.*\):)/i.test(first)) return true;
  const closing =
    /^[\s=*_#.-]*(?:(?:all |program |calculation )?(?:done|finished|completed?)[\s=*_#.!-]*)?$/i;
  return rest.length === 0 && (closing.test(first) || /^\D*:\s*$/.test(first));
}

/** Both values of `console.log("Roots:", 2, "and", 3)` and `console.log("x =", 2, "y =", 3)`, or null. */
function severalResults(values, labelled) {
  const listed = values
    .slice(labelled)
    .filter((x) => !(typeof x === "string" && /^\s*(?:and|or|,)\s*$/.test(x)));
  if (listed.length > 1 && listed.every(isNumber)) return listed;
  const unknowns = values.flatMap((x, i) => {
    const name = typeof x === "string" && /(?:^|[\s,:])([A-Za-z]\d?)\s*=\s*$/.exec(x)?.[1];
    return name && isNumber(values[i + 1]) ? [[name, values[i + 1], i + 1]] : [];
  });
  if (unknowns.length < 2 || unknowns.at(-1)[2] !== labelled) return null;
  // "With a = 2 and b = 3 we get 6".
  if (values.findLastIndex(isNumber) > labelled) return values.findLast(isNumber);
  const isUnlike = new Set(unknowns.map(([name]) => name)).size === unknowns.length;
  return isUnlike ? Object.fromEntries(unknowns) : unknowns.map(([, value]) => value);
}

/** Whether a logged number is only part of a result, as in `3, "/", 4` and `2, "hours", 30, "minutes"`. */
function isPiece(values, position) {
  const wordsAt = (i) => (typeof values[i] === "string" ? values[i] : "");
  const joinsNext = (i) =>
    isNumber(values[i]) &&
    isNumber(values[i + 2]) &&
    (/^\s*(?:[/:]|r|remainder|out of|[x×*] ?10\^)\s*$/i.test(wordsAt(i + 1)) ||
      (UNIT.test(wordsAt(i + 1)) && UNIT.test(wordsAt(i + 3))));
  return joinsNext(position) || joinsNext(position - 2) || /[:=]\s*-[$£€¥]?$/.test(wordsAt(position - 1));
}

/** Of `console.log("Cost:", 42, "for", 3, "tickets")`, the value after the last label, else the last number. */
function loggedResult(values) {
  const isText = (x) => typeof x === "string";
  const labelled = values.findLastIndex(
    (x, i) => i > 0 && isText(values[i - 1]) && ENDS_A_LABEL.test(values[i - 1]),
  );
  const several = labelled > 0 && values.length > 2 ? severalResults(values, labelled) : null;
  if (several !== null) return several;
  const position = labelled > 0 ? labelled : values.findLastIndex((x) => !isText(x) || /\d/.test(x));
  const result = values[position];
  const after = values
    .slice(position + 1)
    .filter(isText)
    .join(" ");
  if (position < 0 || CHANGES_THE_AMOUNT.test(after) || isPiece(values, position)) {
    const line = values.map((x) => logText(x)).join(" ");
    return resultInText(/(\d) ([/:]) |([:=] -.?|\^) /g[Symbol.replace](line, "$1$2$3"), true);
  }
  return isText(result) ? resultInText(result, true) : result;
}
