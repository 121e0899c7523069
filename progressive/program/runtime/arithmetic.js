// Arithmetic on the program's numbers, once JavaScript's conversions are done.

const isNumber = (x) => typeof x === "number" || x instanceof Real;
const isSpecial = (x) => typeof x === "number" && !isFiniteDouble(x);
const isRough = (x) => x instanceof Ratio && x.rough;
const isExactRatio = (x) => x instanceof Ratio && !x.rough;

/** A finite number or a BigInt as a Ratio or a Surd. */
function lifted(x) {
  if (x instanceof Real) return x;
  return typeof x === "bigint" || isSafeInteger(x) ? new Ratio(BigInt(x)) : ratioOfDouble(x, true);
}

/** A finite number as a Ratio, which for a Surd is an estimate. */
const asRatio = (x, bits) => (x instanceof Surd ? estimate(x.terms, bits) : lifted(x));

function toDouble(x) {
  return x instanceof Surd ? x.double : x instanceof Ratio ? ratioToDouble(x) : Number(x);
}

const fromDouble = (double) => (isFiniteDouble(double) ? settled(ratioOfDouble(double, true)) : double);

function signOf(x) {
  return x instanceof Surd ? surdSign(x) : x instanceof Ratio ? signOfInteger(x.num) : Math.sign(Number(x));
}

/** A double that behaves like `x` beside NaN or an infinity. */
function standIn(x) {
  return x instanceof Real ? signOf(x) * Math.min(Math.max(Math.abs(toDouble(x)), 1e-300), 1e300) : x;
}

function special(result, a, b) {
  return result !== result && a === a && b === b ? notANumber("it calculates with Infinity") : result;
}

function divisionByZero() {
  refuse("This divides by zero. Check the value that you divide by.");
}

function opposite(x) {
  if (x instanceof Surd) return new Surd(scaledTerms(x.terms, negated(ONE)), -x.double);
  return x instanceof Ratio ? negated(x) : -x;
}

const sizeOf = (x) => (signOf(x) < 0 ? opposite(x) : x === 0 ? 0 : x);

function plus(a, b) {
  if (isSpecial(a) || isSpecial(b)) return special(standIn(a) + standIn(b), a, b);
  a = lifted(a);
  b = lifted(b);
  if (a.rough || b.rough) {
    const left = asRatio(a);
    const total = roughSum(left, asRatio(b));
    return settled(isNoise(total, left) ? new Ratio(0n, 1n, true) : total);
  }
  if (a instanceof Ratio && b instanceof Ratio) return settled(ratioSum(a, b));
  return settledTerms(collected([...termsOf(a), ...termsOf(b)]));
}

const minus = (a, b) => plus(a, opposite(b));

function times(a, b) {
  if (isSpecial(a) || isSpecial(b)) return special(standIn(a) * standIn(b), a, b);
  if (a === 0 || b === 0) return 0;
  a = lifted(a);
  b = lifted(b);
  if (a.rough || b.rough) return settled(roughProduct(asRatio(a), asRatio(b)));
  if (a instanceof Ratio && b instanceof Ratio) return settled(ratioProduct(a, b));
  return settledTerms(termsProduct(termsOf(a), termsOf(b)));
}

function over(a, b) {
  if (b === 0) divisionByZero();
  if (isSpecial(a) || isSpecial(b)) return special(standIn(a) / standIn(b), a, b);
  if (a === 0) return 0;
  if (isSafeInteger(a) && isSafeInteger(b)) {
    const common = Math.sign(b) * smallGcd(Math.abs(a), Math.abs(b));
    return common === b ? a / b : new Ratio(BigInt(a / common), BigInt(b / common));
  }
  if (b instanceof Surd && !isRough(a)) return settledTerms(termsQuotient(termsOf(lifted(a)), b));
  return times(a, inverted(asRatio(b)));
}

function remainder(a, b) {
  if (b === 0) divisionByZero();
  if (isSpecial(a) || b !== b) return special(NaN, a, b);
  if (isSpecial(b)) return a;
  if (
    a instanceof Surd &&
    b === 1 &&
    a.double % 1 > a.double / 10_000 &&
    a.double % 1 < 0.9999 &&
    a.double > 1
  ) {
    // `Math.sqrt(n) % 1 === 0` needs no terms.
    return new Surd(() => collected([...a.terms, ...termsOf(new Ratio(-floorOf(a)))]), a.double % 1);
  }
  const [x, y] = [lifted(a), lifted(b)];
  if (x.den === 1n && y.den === 1n) return wholeNumber(x.num % y.num, x.rough || y.rough);
  return minus(a, times(b, truncated(over(a, b))));
}

/** -1, 0 or 1, or NaN if either is NaN. BigInts are welcome. */
function compare(a, b) {
  if (isSpecial(a) || isSpecial(b)) {
    const [x, y] = [isSpecial(a) ? a : 0, isSpecial(b) ? b : 0];
    return x === y ? 0 : Math.sign(x - y);
  }
  if (a instanceof Surd || b instanceof Surd) {
    const x = toDouble(a);
    const gap = x - toDouble(b);
    if (Math.abs(gap) > Math.abs(x) * 1e-9 + 1e-290) return Math.sign(gap);
  }
  a = lifted(a);
  b = lifted(b);
  if (isExactRatio(a) && isExactRatio(b)) return signOfInteger(a.num * b.den - b.num * a.den);
  return signOf(minus(a, b));
}

/** The floor of a finite number, as a BigInt. */
function floorOf(x) {
  if (x instanceof Surd) {
    const below = Math.floor(x.double);
    const margin = Math.min(x.double - below, below + 1 - x.double);
    if (margin > Math.abs(x.double) * 1e-9) return BigInt(below);
    const nearest = nearestInteger(asRatio(x, 64 + Math.max(0, magnitude(asRatio(x, 8)))));
    return compare(x, nearest) < 0 ? nearest - 1n : nearest;
  }
  const q = lifted(x);
  if (q.rough) {
    const nearest = nearestInteger(q);
    if (isNoise(roughSum(q, new Ratio(-nearest)), q)) return nearest;
  }
  return floorDivide(q.num, q.den);
}

const floored = (x) => (x instanceof Real ? wholeNumber(floorOf(x), isRough(x)) : x);
const ceiled = (x) => (x instanceof Real ? wholeNumber(-floorOf(opposite(x)), isRough(x)) : x);
const truncated = (x) => (signOf(x) < 0 ? ceiled(x) : floored(x));

function isWhole(x) {
  if (!(x instanceof Real)) return isFiniteDouble(x);
  if (x instanceof Surd && Math.abs(x.double - Math.round(x.double)) > Math.abs(x.double) * 1e-9)
    return false;
  return isExactRatio(x) ? x.den === 1n : compare(x, floorOf(x)) === 0;
}

/** A whole number as a BigInt, which cannot carry the mark of an approximation. */
function toBigInt(x) {
  if (isRough(x)) state.doubt = true;
  return floorOf(x);
}

function wholePower(base, exponent) {
  if (!(base instanceof Surd)) return settled(ratioPower(lifted(base), exponent));
  if (exponent < 0n) return over(1, wholePower(base, -exponent));
  if (exponent > 10_000n) return settled(roughPower(asRatio(base, 2 * ROUGH_BITS), exponent));
  let result = 1;
  for (const bit of exponent.toString(2)) {
    result = times(result, result);
    if (bit === "1") result = times(result, base);
  }
  return result;
}

/** The `index`th root of a positive Ratio, if that is rational. */
function rationalRoot(q, index) {
  if (index > BigInt(Math.max(bitLength(q.num), bitLength(q.den)))) return null;
  const [num, den] = [integerRoot(q.num, Number(index)), integerRoot(q.den, Number(index))];
  return num ** index === q.num && den ** index === q.den ? new Ratio(num, den) : null;
}

function fractionalPower(base, exponent) {
  const root = isExactRatio(base) && rationalRoot(base, exponent.den);
  if (root) return wholePower(root, exponent.num);
  if (exponent.den > HIGHEST_ROOT || absolute(exponent.num) > 1000n) return null;
  const isModest = ({ coefficient }) => bitLength(coefficient.num * coefficient.den) <= 1024;
  if (!base.rough && termsOf(base).every(isModest)) return settledTerms(rootTerms(base, exponent));
  return settled(roughPower(roughRoot(asRatio(base), Number(exponent.den)), exponent.num));
}

function power(base, exponent) {
  if (exponent === 0) return 1;
  if (isSpecial(base) || isSpecial(exponent))
    return special(standIn(base) ** standIn(exponent), base, exponent);
  if (base === 0) return signOf(exponent) < 0 ? divisionByZero() : 0;
  if (base === 1) return 1;
  if (isWhole(exponent)) {
    const result = wholePower(base, floorOf(exponent));
    return isRough(exponent) ? times(result, new Ratio(1n, 1n, true)) : result;
  }
  if (signOf(base) < 0) return notANumber("it takes a root of a negative number");
  const root = isExactRatio(exponent) ? fractionalPower(lifted(base), exponent) : null;
  return root ?? exponential(times(exponent, logarithm(base)));
}

const lazyRoot = (x, double) => new Surd(() => rootTerms(lifted(x), HALF), double);

// `i <= Math.sqrt(n)` asks for the same root many times.
const lastRoot = { of: 0, root: 0 };

function squareRoot(x) {
  if (x === lastRoot.of) return lastRoot.root;
  if (!isSafeInteger(x) || x < 0 || x > 2 ** 52) return x === -Infinity ? power(-1, HALF) : power(x, HALF);
  const double = Math.sqrt(x);
  lastRoot.of = x;
  lastRoot.root = Number.isInteger(double) && double * double === x ? double : lazyRoot(x, double);
  return lastRoot.root;
}
