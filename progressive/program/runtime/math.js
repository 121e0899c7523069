// The Math object that programs see.

const PI = new Surd(atomTerms(PI_ATOM), Math.PI);
// A numerical integration would run out of time at full precision.
let seriesLeft = 4000;

function transcendental(x, precisely, inDoubles) {
  if (isSpecial(x)) return special(inDoubles(x), x, 0);
  if (seriesLeft-- <= 0) {
    const double = inDoubles(toDouble(x));
    if (isFiniteDouble(double) && double !== 0) {
      state.coarse = true;
      return fromDouble(double);
    }
  }
  return settled(shortened(precisely(asRatio(x))));
}

const outsideDomain = (name) => notANumber(`it gives Math.${name} a number outside its range`);
const exponential = (x) => (x === 0 ? 1 : x === -Infinity ? 0 : transcendental(x, roughExp, Math.exp));

function logarithm(x) {
  if (signOf(x) < 0) return notANumber("it takes the logarithm of a negative number");
  return x === 0 ? -Infinity : x === 1 ? 0 : transcendental(x, roughLog, Math.log);
}

function logarithmTo(base, x) {
  const value = over(logarithm(x), logarithm(base));
  if (!(value instanceof Real) || isRough(x)) return value;
  const sixths = Math.round(toDouble(value) * 6);
  if (Math.abs(toDouble(value) * 6 - sixths) > 1e-6) return value;
  const candidate = over(sixths, 6);
  const raised = power(base, candidate);
  return !isRough(raised) && compare(raised, x) === 0 ? candidate : value;
}

/** The exact sine of a number of steps of 15 degrees. */
function tableSine(steps) {
  steps = ((steps % 24) + 24) % 24;
  if (steps > 12) return opposite(tableSine(steps - 12));
  if (steps > 6) return tableSine(12 - steps);
  if (steps === 1 || steps === 5) return over((steps === 1 ? minus : plus)(squareRoot(6), squareRoot(2)), 4);
  return over(squareRoot({ 0: 0, 2: 1, 3: 2, 4: 3, 6: 4 }[steps]), 2);
}

function sine(x, quarters) {
  if (x === 0 || (x instanceof Surd && x.terms.length === 1 && x.terms[0].key === PI.terms[0].key)) {
    const steps = lifted(over(times(x, 12), PI));
    if (isExactRatio(steps) && steps.den === 1n) return tableSine(Number(steps.num % 24n) + 6 * quarters);
  }
  return transcendental(x, (q) => roughSine(q, BigInt(quarters)), quarters ? Math.cos : Math.sin);
}

function tangent(x) {
  const cosine = sine(x, 1);
  return cosine === 0 ? refuse("The tangent of a right angle is undefined.") : over(sine(x, 0), cosine);
}

function arctangent(x) {
  if (isSpecial(x)) return times(Math.sign(x), over(PI, 2));
  const steps = (Math.atan(toDouble(x)) * 12) / Math.PI;
  if (!isRough(x) && Math.abs(steps - Math.round(steps)) < 1e-9 && Math.abs(steps) < 5.5) {
    const angle = times(PI, over(Math.round(steps), 12));
    if (compare(tangent(angle), x) === 0) return angle;
  }
  return transcendental(x, roughArctan, Math.atan);
}

function angleOf(y, x) {
  if (y !== y || x !== x) return NaN;
  if (x === 0) return times(signOf(y), over(PI, 2));
  const angle = arctangent(over(y, x));
  return signOf(x) > 0 ? angle : plus(angle, signOf(y) < 0 ? opposite(PI) : PI);
}

/** The other short side of a right-angled triangle whose longest side is 1. */
const otherSide = (x) => squareRoot(minus(1, times(x, x)));

function inverseSine(x, name) {
  if (compare(sizeOf(x), 1) > 0) return outsideDomain(name);
  const steps = (Math.asin(toDouble(x)) * 12) / Math.PI;
  const isTabled = !isRough(x) && Math.abs(steps - Math.round(steps)) < 1e-7;
  if (isTabled && compare(tableSine(Math.round(steps)), x) === 0)
    return times(PI, over(Math.round(steps), 12));
  return angleOf(x, otherSide(x));
}

const hyperbolic = (x, combine) => over(combine(exponential(x), exponential(opposite(x))), 2);
const hypotenuse = (...sides) => squareRoot(sides.reduce((total, x) => plus(total, times(x, x)), 0));
const odd = (onPositive) => (x) => (signOf(x) < 0 ? opposite(onPositive(opposite(x))) : onPositive(x));

function extreme(numbers, direction) {
  let best = -direction * Infinity;
  for (const x of numbers) {
    if (x !== x) return NaN;
    if (
      typeof x === "number" && typeof best === "number"
        ? (x - best) * direction > 0
        : compare(x, best) === direction
    ) {
      best = x;
    }
  }
  return best;
}

const functionsOfOne = {
  abs: sizeOf,
  sign: signOf,
  floor: floored,
  ceil: ceiled,
  trunc: truncated,
  // As at school and in the marker, a half goes away from zero.
  round: odd((x) => (x instanceof Real ? floored(plus(x, HALF)) : x)),
  sqrt: squareRoot,
  cbrt: odd((x) => power(x, over(1, 3))),
  exp: exponential,
  expm1: (x) => minus(exponential(x), 1),
  log: logarithm,
  log1p: (x) => logarithm(plus(x, 1)),
  log2: (x) => logarithmTo(2, x),
  log10: (x) => logarithmTo(10, x),
  sin: (x) => sine(x, 0),
  cos: (x) => sine(x, 1),
  tan: tangent,
  asin: (x) => inverseSine(x, "asin"),
  acos: (x) => minus(over(PI, 2), inverseSine(x, "acos")),
  atan: arctangent,
  sinh: (x) => hyperbolic(x, minus),
  cosh: (x) => hyperbolic(x, plus),
  tanh: odd((x) => minus(over(2, plus(exponential(times(-2, x)), 1)), 1)),
  asinh: odd((x) => logarithm(plus(x, hypotenuse(x, 1)))),
  acosh: (x) =>
    compare(x, 1) < 0 ? outsideDomain("acosh") : logarithm(plus(x, squareRoot(minus(times(x, x), 1)))),
  atanh: (x) => over(minus(logarithm(plus(1, x)), logarithm(minus(1, x))), 2),
  fround: (x) => fromDouble(Math.fround(toDouble(x))),
  clz32: (x) => Math.clz32(toInt32(x)),
};

const exactMath = {
  pow: (a, b) => operators.raise(toNumber(a), toNumber(b)),
  atan2: (y, x) => angleOf(toNumber(y), toNumber(x)),
  imul: (a, b) => Math.imul(toInt32(toNumber(a)), toInt32(toNumber(b))),
  hypot: (...sides) => hypotenuse(...sides.map(toNumber)),
  max: (...numbers) => extreme(numbers.map(toNumber), 1),
  min: (...numbers) => extreme(numbers.map(toNumber), -1),
  random: () => refuse("Math.random is not available. Work the answer out by counting or with a formula."),
  PI,
  get E() {
    return exponential(1);
  },
  get LN2() {
    return logarithm(2);
  },
  get LN10() {
    return logarithm(10);
  },
  get LOG2E() {
    return over(1, logarithm(2));
  },
  get LOG10E() {
    return over(1, logarithm(10));
  },
  get SQRT2() {
    return squareRoot(2);
  },
  get SQRT1_2() {
    return squareRoot(HALF);
  },
};

for (const [name, apply] of Object.entries(functionsOfOne)) {
  exactMath[name] = (x) => {
    x = toNumber(x);
    return state.audit === null ? apply(x) : audited(`Math.${name}`, [x], apply(x));
  };
}
const exactFloor = exactMath.floor;
