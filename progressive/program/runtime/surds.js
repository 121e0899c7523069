// Closed forms in roots and pi: a sum of terms, each a Ratio times powers of atoms. An atom is positive, and
// is an integer, pi, a sum that could not be taken apart, or a constant that SymPy named, such as log(2).
// Like terms are collected, so sqrt(2) * sqrt(2) is the integer 2. A form that outgrows the limits below
// becomes a marked approximation.

const MOST_TERMS = 16;
const LONGEST_KEY = 400;
const HIGHEST_ROOT = 12n;
const NAMED_BITS = 960;
const PI_ATOM = { key: "pi", double: Math.PI };

class Surd extends Real {
  #terms;

  /** `terms` may be a function, so that `i <= Math.sqrt(n)` costs no factorising. */
  constructor(terms, double) {
    super();
    this.#terms = terms;
    this.double = double;
  }

  get terms() {
    if (typeof this.#terms === "function") this.#terms = this.#terms();
    return this.#terms;
  }
}

function makeTerm(coefficient, powers) {
  powers.sort((a, b) => (a.atom.key < b.atom.key ? -1 : 1));
  const key = powers.map(({ atom, exponent }) => `${atom.key}^${exponent.num}/${exponent.den}`).join("*");
  return { coefficient, powers, key };
}

const atomTerms = (atom, exponent = ONE) => [makeTerm(ONE, [{ atom, exponent }])];
const termsOf = (x) => (x instanceof Surd ? x.terms : [{ coefficient: x, powers: [], key: "" }]);
const scaledTerms = (terms, q) => terms.map((t) => ({ ...t, coefficient: ratioProduct(t.coefficient, q) }));

function sumAtom(surd) {
  const parts = surd.terms.map((t) => `${t.coefficient.num}/${t.coefficient.den}*${t.key}`);
  return { key: `~(${parts.join("+")})`, double: surd.double, terms: surd.terms };
}

function collected(terms) {
  const byKey = new Map();
  for (const term of terms) {
    const like = byKey.get(term.key);
    byKey.set(term.key, like ? { ...like, coefficient: ratioSum(like.coefficient, term.coefficient) } : term);
  }
  return [...byKey.values()].filter((t) => t.coefficient.num !== 0n).sort((a, b) => (a.key < b.key ? -1 : 1));
}

/** Integers too large to factorise may still share a factor. */
function withoutSharedFactors(powers) {
  for (const large of powers.filter((p) => p.atom.integer > 10n ** 8n)) {
    for (const { atom } of powers) {
      const common = atom.integer ? gcdOf(large.atom.integer, atom.integer) : 1n;
      if (common === 1n || common === large.atom.integer) continue;
      const parts = [common, large.atom.integer / common].flatMap((n) => integerPowers(n, large.exponent));
      return withoutSharedFactors([...powers.filter((p) => p !== large), ...parts]);
    }
  }
  return powers;
}

/** The terms of `coefficient` times `powers`, with whole powers of integers and sums multiplied out. */
function normalised(coefficient, powers) {
  const byAtom = new Map();
  for (const { atom, exponent } of withoutSharedFactors(powers)) {
    const like = byAtom.get(atom.key);
    byAtom.set(atom.key, { atom, exponent: like ? ratioSum(like.exponent, exponent) : exponent });
  }
  const kept = [];
  const sums = [];
  for (let { atom, exponent } of byAtom.values()) {
    const whole = floorDivide(exponent.num, exponent.den);
    if (atom.integer || (atom.terms && whole > 0n)) {
      exponent = ratioSum(exponent, new Ratio(-whole));
      if (atom.integer) {
        const power = new Ratio(atom.integer ** absolute(whole));
        coefficient = ratioProduct(coefficient, whole < 0n ? inverted(power) : power);
      } else for (let i = 0n; i < whole; i++) sums.push(atom.terms);
    }
    if (exponent.num !== 0n) kept.push({ atom, exponent });
  }
  return sums.reduce(termsProduct, [makeTerm(coefficient, kept)]);
}

function termsProduct(left, right) {
  const product = (a, b) =>
    normalised(ratioProduct(a.coefficient, b.coefficient), [...a.powers, ...b.powers]);
  return collected(left.flatMap((a) => right.flatMap((b) => product(a, b))));
}

function atomValue(atom, bits) {
  if (atom === PI_ATOM) return scaled(fixedPi(bits), -bits);
  return atom.integer ? new Ratio(atom.integer) : (atom.value ?? estimate(atom.terms, bits));
}

function termValue({ coefficient, powers }, bits) {
  let value = coefficient;
  for (const { atom, exponent } of powers) {
    let factor = roughPower(atomValue(atom, bits + bitLength(exponent.num)), exponent.num, bits);
    if (exponent.den > 1n) factor = roughRoot(factor, Number(exponent.den), bits);
    value = roughProduct(value, factor);
  }
  return shortened(value, bits);
}

/** The value to `bits` significant bits, or zero if the terms cancel as far as can be told. */
function estimate(terms, bits = ROUGH_BITS) {
  const named = terms.some((t) => t.key.includes("#"));
  if (named && bits > NAMED_BITS) state.doubt = true;
  for (let working = bits + 32; ; working *= 2) {
    const parts = terms.map((t) => termValue(t, working));
    const total = parts.reduce(roughSum);
    const largest = Math.max(...parts.map(magnitude));
    if (total.num !== 0n && largest - magnitude(total) + bits + 16 <= working)
      return shortened(total, bits + 8);
    if (named ? 2 * working > NAMED_BITS : working > 4096 + 2 * Math.abs(largest))
      return new Ratio(0n, 1n, true);
  }
}

function isUnwieldy({ coefficient, powers, key }) {
  return (
    key.length > LONGEST_KEY ||
    coefficient.rough ||
    coefficient.den > DENOMINATOR_CAP ||
    powers.some(({ exponent }) => exponent.den > 5n * HIGHEST_ROOT || absolute(exponent.num) > 1000n)
  );
}

/** Collected terms as the program holds them. */
function settledTerms(terms) {
  if (terms.length === 0) return 0;
  if (terms.length === 1 && terms[0].key === "") return settled(terms[0].coefficient);
  if (terms.length > MOST_TERMS || terms.some(isUnwieldy)) return settled(estimate(terms));
  state.hasIrrationals = true;
  let total = 0;
  let largest = 0;
  for (const { coefficient, powers } of terms) {
    const part = powers.reduce(
      (x, p) => x * p.atom.double ** ratioToDouble(p.exponent),
      ratioToDouble(coefficient),
    );
    total += part;
    largest = Math.max(largest, Math.abs(part));
  }
  if (Math.abs(total) > largest / 100 && largest > 1e-200 && largest < 1e200) return new Surd(terms, total);
  const value = estimate(terms, 64);
  return value.num === 0n ? settled(value) : new Surd(terms, ratioToDouble(value));
}

const surdSign = (surd) => Math.sign(surd.double) || signOfInteger(estimate(surd.terms, 8).num);

/** `n ** exponent` as powers of its small primes and of whatever is left. */
function integerPowers(n, exponent) {
  const powers = [];
  const include = (integer, times) =>
    powers.push({
      atom: { key: String(integer), double: Number(integer), integer },
      exponent: ratioProduct(exponent, new Ratio(times)),
    });
  let double = Number(n);
  for (let p = 2; p < 10_000 && p * p <= double; p += p === 2 ? 1 : 2) {
    if (double <= Number.MAX_SAFE_INTEGER && double % p !== 0) continue;
    const prime = BigInt(p);
    let times = 0n;
    for (; n % prime === 0n; n /= prime) times++;
    if (times > 0n) include(prime, times);
    double = Number(n);
  }
  let times = 1n;
  for (const index of [2, 2, 3, 5]) {
    const root = n > 10n ** 8n ? integerRoot(n, index) : 0n;
    if (root ** BigInt(index) === n) [n, times] = [root, times * BigInt(index)];
  }
  if (n > 1n) include(n, times);
  return powers;
}

/** The terms of a positive Ratio or Surd to a fractional power. */
function rootTerms(x, exponent) {
  const terms = termsOf(x);
  if (terms.length > 1) return normalised(ONE, [{ atom: sumAtom(x), exponent }]);
  const [{ coefficient, powers }] = terms;
  return normalised(ONE, [
    ...integerPowers(coefficient.num, exponent),
    ...integerPowers(coefficient.den, negated(exponent)),
    ...powers.map((p) => ({ atom: p.atom, exponent: ratioProduct(p.exponent, exponent) })),
  ]);
}

function termsQuotient(top, divisor) {
  let bottom = divisor.terms;
  if (top.length === bottom.length && top.every((t, i) => t.key === bottom[i].key)) {
    const ratio = ratioProduct(top[0].coefficient, inverted(bottom[0].coefficient));
    if (collected([...top, ...scaledTerms(bottom, negated(ratio))]).length === 0) return termsOf(ratio);
  }
  const isSmallSquareRoot = ({ atom, exponent }) => atom.integer < 10n ** 8n && exponent.den === 2n;
  const atoms = new Set(bottom.flatMap((t) => t.powers.map((p) => p.atom.key)));
  if (bottom.length > 1 && atoms.size <= 4 && bottom.every((t) => t.powers.every(isSmallSquareRoot))) {
    // Each conjugate clears one root from the denominator.
    for (const key of atoms) {
      const flipped = (t) =>
        t.powers.some((p) => p.atom.key === key) ? { ...t, coefficient: negated(t.coefficient) } : t;
      const conjugate = bottom.map(flipped);
      top = termsProduct(top, conjugate);
      bottom = termsProduct(bottom, conjugate);
    }
  }
  if (bottom.length === 1) {
    const powers = bottom[0].powers.map((p) => ({ atom: p.atom, exponent: negated(p.exponent) }));
    return termsProduct(top, normalised(inverted(bottom[0].coefficient), powers));
  }
  const sign = new Ratio(BigInt(surdSign(divisor)));
  const size = new Surd(scaledTerms(bottom, sign), Math.abs(divisor.double));
  return termsProduct(scaledTerms(top, sign), atomTerms(sumAtom(size), negated(ONE)));
}
