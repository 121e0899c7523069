// A program's number is a native safe integer, NaN, an infinity, or a Real. A Real that reaches the
// program is never zero, so conditions need no rewriting.

class Real {}

/** `num / den` with `den > 0`. In lowest terms, unless it is `rough`: a marked approximation. */
class Ratio extends Real {
  constructor(num, den = 1n, rough = false) {
    super();
    this.num = num;
    this.den = den;
    this.rough = rough;
  }
}

const ZERO = new Ratio(0n);
const ONE = new Ratio(1n);
const HALF = new Ratio(1n, 2n);
const LARGEST_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const DENOMINATOR_BITS = 4096;
const DENOMINATOR_CAP = 1n << BigInt(DENOMINATOR_BITS);
const LARGEST_BITS = 2 ** 22;
const ROUGH_BITS = 224;
const ROUGH_CAP = 1n << 288n;

const absolute = (n) => (n < 0n ? -n : n);
const signOfInteger = (n) => (n > 0n ? 1 : n < 0n ? -1 : 0);

function tooLarge() {
  refuse("A number here has over a million digits, which is too large to work with.");
}

function bitLength(n) {
  const hex = absolute(n).toString(16);
  return hex.length * 4 - (Math.clz32(Number.parseInt(hex[0], 16)) - 28);
}

/** About log2 of the size, to within one. */
const magnitude = (q) => bitLength(q.num) - bitLength(q.den);

function smallGcd(x, y) {
  while (y !== 0) {
    const rest = x % y;
    x = y;
    y = rest;
  }
  return x;
}

function gcdOf(a, b) {
  a = absolute(a);
  b = absolute(b);
  while (b > LARGEST_SAFE) [a, b] = [b, a % b];
  return b === 0n ? a : b === 1n ? b : BigInt(smallGcd(Number(b), Number(a % b)));
}

function floorDivide(num, den) {
  const quotient = num / den;
  return num < 0n && quotient * den !== num ? quotient - 1n : quotient;
}

const nearestInteger = (q) => floorDivide(2n * q.num + q.den, 2n * q.den);

/** The whole part of the `index`th root of `n`. */
function integerRoot(n, index) {
  if (n < 2n) return n;
  const k = BigInt(index);
  const shift = BigInt(Math.max(0, Math.ceil((bitLength(n) - 900) / index)));
  let root = BigInt(Math.ceil((Number(n >> (shift * k)) + 1) ** (1 / index) * (1 + 1e-12))) << shift;
  for (;;) {
    const next = ((k - 1n) * root + n / root ** (k - 1n)) / k;
    if (next >= root) return root;
    root = next;
  }
}

function reduced(num, den) {
  const common = den < 0n ? -gcdOf(num, den) : gcdOf(num, den);
  return new Ratio(num / common, den / common);
}

const negated = (q) => new Ratio(-q.num, q.den, q.rough);
const inverted = (q) => (q.num < 0n ? new Ratio(-q.den, -q.num, q.rough) : new Ratio(q.den, q.num, q.rough));

// Cancelling before multiplying keeps each gcd small (Knuth, TAOCP 4.5.1).
function ratioSum(a, b) {
  if (a.den === 1n || b.den === 1n) return new Ratio(a.num * b.den + b.num * a.den, a.den * b.den);
  const common = gcdOf(a.den, b.den);
  const num = a.num * (b.den / common) + b.num * (a.den / common);
  const left = gcdOf(num, common);
  return num === 0n ? ZERO : new Ratio(num / left, (a.den / common) * (b.den / left));
}

function ratioProduct(a, b) {
  if (a.den === 1n && b.den === 1n) return new Ratio(a.num * b.num);
  const first = gcdOf(a.num, b.den);
  const second = gcdOf(b.num, a.den);
  return new Ratio((a.num / first) * (b.num / second), (a.den / second) * (b.den / first));
}

/** `mantissa * 2 ** exponent`, marked as approximate. */
function scaled(mantissa, exponent) {
  if (exponent >= 0) return new Ratio(mantissa << BigInt(exponent), 1n, true);
  return new Ratio(mantissa, 1n << BigInt(-exponent), true);
}

/** The whole part of `q * 2 ** bits`. */
function fixedPoint(q, bits) {
  return bits >= 0 ? (q.num << BigInt(bits)) / q.den : q.num / (q.den << BigInt(-bits));
}

function shortened(q, bits = ROUGH_BITS) {
  const size = magnitude(q);
  if (size > LARGEST_BITS) tooLarge();
  return size < -LARGEST_BITS ? new Ratio(0n, 1n, true) : scaled(fixedPoint(q, bits - size), size - bits);
}

const roughSum = (a, b) => new Ratio(a.num * b.den + b.num * a.den, a.den * b.den, true);
const roughProduct = (a, b) => new Ratio(a.num * b.num, a.den * b.den, true);

/** Whether `small` is no more than the rounding error in `large`. */
function isNoise(small, large) {
  return absolute(small.num * large.den) << (state.coarse ? 44n : 180n) <= absolute(large.num * small.den);
}

/** A Ratio as the program holds it. */
function settled(q) {
  if (q.rough) {
    state.hasIrrationals = true;
    if (q.den > ROUGH_CAP) q = shortened(q);
    if (q.num !== 0n) return q;
    state.doubt = true;
    return 0;
  }
  if (q.den === 1n) return q.num <= LARGEST_SAFE && q.num >= -LARGEST_SAFE ? Number(q.num) : q;
  return q.den > DENOMINATOR_CAP ? settled(shortened(q)) : q;
}

const wholeNumber = (n, rough = false) => settled(new Ratio(n, 1n, rough));

function ratioToDouble(q) {
  if (q.den <= LARGEST_SAFE && absolute(q.num) <= LARGEST_SAFE) return Number(q.num) / Number(q.den);
  const exponent = magnitude(q) - 96;
  const half = Math.trunc(exponent / 2);
  return Number(fixedPoint(q, -exponent)) * 2 ** half * 2 ** (exponent - half);
}

/** The value that a finite double holds. */
function ratioOfDouble(double, rough) {
  let den = 1n;
  for (; !Number.isInteger(double); double *= 65536) den <<= 16n;
  return rough ? new Ratio(BigInt(double), den, true) : reduced(BigInt(double), den);
}

function roughPower(q, exponent, bits = ROUGH_BITS) {
  if (exponent < 0n) return roughPower(inverted(q), -exponent, bits);
  const working = bits + bitLength(exponent);
  let result = new Ratio(1n, 1n, true);
  for (const bit of exponent.toString(2)) {
    result = roughProduct(result, result);
    result = shortened(bit === "1" ? roughProduct(result, q) : result, working);
  }
  return result;
}

function ratioPower(q, exponent) {
  if (exponent < 0n) return ratioPower(inverted(q), -exponent);
  const times = Number(exponent);
  if (q.rough || (q.den > 1n && (bitLength(q.den) - 1) * times > DENOMINATOR_BITS))
    return roughPower(q, exponent);
  if (q.den === 1n && absolute(q.num) === 1n) return exponent % 2n === 0n ? ONE : q;
  if ((bitLength(q.num) - 1) * times > LARGEST_BITS) tooLarge();
  return new Ratio(q.num ** exponent, q.den ** exponent);
}
