// The functions that programs have beyond JavaScript's own. They are globals, so a program's own
// declarations of these names win.

/** Accepts `f(1, 2)` and `f([1, 2])` alike. */
function numbersOf(name, given, least = 1) {
  const items = given.flatMap((x) => (x instanceof Set ? [...x] : x)).flat(Infinity);
  const numbers = items.map((x) => (typeof x === "bigint" ? wholeNumber(x) : toNumber(x)));
  if (numbers.length < least)
    refuse(`${name} needs at least ${least === 1 ? "one number" : `${least} numbers`}.`);
  if (numbers.some(isSpecial)) refuse(`${name} was given something that is not a number.`);
  return numbers;
}

function integersOf(name, given, least) {
  const numbers = numbersOf(name, given, least);
  if (!numbers.every(isWhole)) refuse(`${name} needs whole numbers.`);
  return numbers.map(toBigInt);
}

function countsOf(name, given) {
  const counts = integersOf(name, given, given.length);
  if (counts.some((n) => n < 0n)) refuse(`${name} needs numbers that are not negative.`);
  return counts;
}

/** The product of the integers above `low`, up to `high`. */
function risingProduct(low, high) {
  if (high - low <= 1n) return high > low ? high : 1n;
  if (high - low > 200_000n) tooLarge();
  const middle = (low + high) / 2n;
  return risingProduct(low, middle) * risingProduct(middle, high);
}

const total = (numbers) => numbers.reduce(plus, 0);
const average = (numbers) => over(total(numbers), numbers.length);

function spread(name, given, lost) {
  const numbers = numbersOf(name, given, 1 + lost);
  const centre = average(numbers);
  return over(total(numbers.map((x) => power(minus(x, centre), 2))), numbers.length - lost);
}

/** As at school: a half goes away from zero. */
function roundedTo(x, places) {
  if (!isSafeInteger(places) || Math.abs(places) > 1000)
    refuse("Round to a whole number of places, such as 2.");
  return times(
    wholeNumber(BigInt(signOf(x)) * roundedDigits(x, places), isRough(x)),
    settled(tenTo(-places)),
  );
}

const library = {
  gcd: (...given) => wholeNumber(integersOf("gcd", given).reduce(gcdOf, 0n)),
  lcm: (...given) =>
    wholeNumber(integersOf("lcm", given).reduce((a, b) => (a && b ? absolute(a * b) / gcdOf(a, b) : 0n), 1n)),
  factorial: (n) => wholeNumber(risingProduct(0n, countsOf("factorial", [n])[0])),
  permutations(n, k = n) {
    [n, k] = countsOf("permutations", [n, k]);
    return k > n ? 0 : wholeNumber(risingProduct(n - k, n));
  },
  combinations(n, k) {
    [n, k] = countsOf("combinations", [n, k]);
    if (k > n) return 0;
    if (n - k < k) k = n - k;
    return wholeNumber(risingProduct(n - k, n) / risingProduct(0n, k));
  },
  // `values.map(round)` also passes each position, and the list.
  round: (x, places = 0, list) =>
    roundedTo(numbersOf("round", [x])[0], Array.isArray(list) ? 0 : toNumber(places)),
  roundSignificant(x, figures) {
    [x, figures] = numbersOf("roundSignificant", [x, figures]);
    if (!(figures >= 1)) refuse("Round to at least one significant figure.");
    return x === 0 ? 0 : roundedTo(x, figures - 1 - decade(x));
  },
  sum: (...given) => total(numbersOf("sum", given, 0)),
  mean: (...given) => average(numbersOf("mean", given)),
  median(...given) {
    const sorted = numbersOf("median", given).sort(compare);
    return average([sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]]);
  },
  /** A list, if several values are equally common. */
  mode(...given) {
    const groups = [...Map.groupBy(numbersOf("mode", given), representative).values()];
    const most = groups.reduce((count, group) => Math.max(count, group.length), 0);
    if (most === 1 && groups.length > 1) return "no mode";
    const modes = groups.filter((group) => group.length === most).map((group) => group[0]);
    return modes.length === 1 ? modes[0] : modes.sort(compare);
  },
  variance: (...given) => spread("variance", given, 0),
  sampleVariance: (...given) => spread("sampleVariance", given, 1),
  standardDeviation: (...given) => squareRoot(spread("standardDeviation", given, 0)),
  sampleStandardDeviation: (...given) => squareRoot(spread("sampleStandardDeviation", given, 1)),
};

// Other names that models reach for.
const ALIASES = {
  gcd: ["hcf"],
  combinations: ["choose", "binomial", "nCr"],
  permutations: ["nPr"],
  mean: ["average"],
  solve: ["solveEquation", "solveSystem", "solveInequality"],
  factor: ["factorise", "factorize"],
  substitute: ["subs", "evaluate"],
  differentiate: ["derivative", "diff"],
  integrate: ["integral"],
};

function installLibrary() {
  const functions = { ...library, ...algebraFunctions };
  for (const [name, aliases] of Object.entries(ALIASES)) {
    for (const alias of aliases) functions[alias] = functions[name];
  }
  define(globalThis, functions);
  for (const [name, apply] of Object.entries(functions)) exactMath[name] ??= apply;
}
