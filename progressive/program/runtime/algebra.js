// Algebra is SymPy's work, and V8 has no way to call it. A call whose reply is not known yet stops the
// program; the worker computes the reply and runs the program again from the start.

let algebraReplies = {};
// The LaTeX of the latest call, for the step that made it.
let algebraWorking = "";
// Results that programs hold as text, with their LaTeX.
const expressions = new Map();
// What `solve` returned, with how to show it for as long as the program leaves it unchanged.
const solutionSets = new WeakMap();

function onlySolution(solutions) {
  if (solutions.length === 1 && isNumber(solutions[0])) return solutions[0];
  if (solutions.length === 0)
    refuse("The equation has no real solution to calculate with. Check the equation.");
  refuse(`solve gave ${solutions.length} values. Pick one, as in solutions[0] or Math.max(...solutions).`);
}

/** A single solution works as a number. */
const loneSolution = (x) => (solutionSets.has(x) && x.length === 1 ? x[0] : x);

/** For a value that is tested for truth. A list is always true, even of no solutions. */
function testedSolutions(x) {
  if (!solutionSets.has(x)) return x;
  if (loneSolution(x) === 0) {
    refuse(
      "The solution is 0, so testing it is unclear. Write x !== 0 to test its value, " +
        "or x.length > 0 to test that there is one.",
    );
  }
  return x.length > 0 && x;
}

/** The rewriting sees to `if`, `!`, `&&` and the like. These are the built-ins that test for truth. */
function watchTruthTests() {
  const testers = ["every", "filter", "find", "findIndex", "findLast", "findLastIndex", "some"];
  wrap(Array.prototype, testers, (method) =>
    function (test, owner) {
      return method.call(this, (...given) => testedSolutions(test.apply(owner, given)));
    },
  );
  define(globalThis, { Boolean: (x) => Boolean(testedSolutions(x)) });
}

function algebraArgument(x, name, depth = 0) {
  x = loneSolution(x);
  if (typeof x === "string") {
    // `${1 / 3} * x` means a third, not the digits that were written for it.
    const restore = (numeral) =>
      standsFor.has(numeral) ? `(${algebraArgument(standsFor.get(numeral))})` : numeral;
    return NUMERALS[Symbol.replace](asMaths(x), restore);
  }
  if (x === Infinity || x === -Infinity) return String(x);
  if ((isNumber(x) && x === x) || typeof x === "bigint") {
    if (isRough(x)) state.doubt = true;
    return describeNumber(x).text;
  }
  if (typeof x !== "object" || x === null || depth > 2) {
    refuse(`${name} takes algebra as text in quotes, as in ${name}("x^2 - 4"), but was given ${kindOf(x)}.`);
  }
  const inner = (item) => algebraArgument(item, name, depth + 1);
  if (Array.isArray(x) && !solutionSets.get(x)?.isPoint) return x.map(inner);
  const entries = Array.isArray(x)
    ? solutionSets.get(x).names.map((key) => [key, x[key]])
    : Object.entries(x);
  return Object.fromEntries(entries.map(([key, item]) => [key, inner(item)]));
}

function numberOfTree([kind, ...parts]) {
  if (kind === "ratio") return settled(new Ratio(BigInt(parts[0]), BigInt(parts[1])));
  if (kind === "rough") return roughNumber(parts[0]);
  if (kind === "pi") return PI;
  if (kind === "named") {
    const [text, latex, numeral] = parts;
    const value = lifted(exactNumeral(NUMERAL.exec(numeral)));
    return settledTerms(atomTerms({ key: `~#${text}`, double: ratioToDouble(value), value, text, latex }));
  }
  return parts.map(numberOfTree).reduce({ "+": plus, "*": times, "^": power }[kind]);
}

function solutionList(items, { text, latex, names }, isPoint) {
  solutionSets.set(items, { text, latex, names, isPoint, items: [...items] });
  if (isPoint) define(items, Object.fromEntries(names.map((name, i) => [name, items[i]])));
  else if (names.length === 1) define(items, { [names[0]]: items.length === 1 ? items[0] : items });
  for (const method of ["toFixed", "toPrecision"]) {
    define(items, { [method]: (digits) => onlySolution(items)[method](digits) });
  }
  return items;
}

function algebraResult(result) {
  if (result.number) return numberOfTree(result.number);
  if (result.items) return solutionList(result.items.map(algebraResult), result, result.isPoint);
  if ("truth" in result) return result.truth;
  expressions.set(result.text, result.latex);
  return result.text;
}

const algebraFunctions = {};
for (const name of ["solve", "simplify", "expand", "factor", "substitute", "differentiate", "integrate"]) {
  const call = (...given) => {
    const request = writeJson([name, ...given.map((x) => algebraArgument(x, name))]);
    if (!Object.hasOwn(algebraReplies, request)) halt({ request });
    algebraWorking = algebraReplies[request].working;
    return algebraResult(algebraReplies[request].result);
  };
  algebraFunctions[name] = Object.defineProperty(call, "name", { value: name });
}
