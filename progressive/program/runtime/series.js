// Roots, pi, logarithms and trigonometry to about 65 digits, so that a rounded answer is right to its last
// place. Each takes and gives Ratios, and works in fixed point: a BigInt that stands for itself / 2 ** bits.

const SERIES_BITS = ROUGH_BITS + 32;

/** Enough bits to keep the precision of a value that is close to zero. */
const bitsNear = (q) => SERIES_BITS + Math.min(Math.max(0, -magnitude(q)), 20_000);

function roughRoot(q, index, bits = ROUGH_BITS) {
  const shift = bits - Math.floor(magnitude(q) / index);
  return scaled(integerRoot(fixedPoint(q, shift * index), index), -shift);
}

/** x + s x^3/3 + x^5/5 + s x^7/7 + ...: arctan for s = -1, artanh for s = 1. */
function oddSeries(x, sign, bits) {
  const shift = BigInt(bits);
  const square = (x * x) >> shift;
  let total = 0n;
  for (let power = absolute(x), k = 1n, s = 1n; power > 0n; k += 2n, s *= sign) {
    total += (s * power) / k;
    power = (power * square) >> shift;
  }
  return x < 0n ? -total : total;
}

/** Remembers the most precise value of a constant worked out so far. */
function fixedConstant(compute) {
  let known = 0;
  let value = 0n;
  return (bits) => {
    if (bits + 24 > known) {
      known = bits + 96;
      value = compute(1n << BigInt(known), known);
    }
    return value >> BigInt(known - bits);
  };
}

// Machin's formula.
const fixedPi = fixedConstant(
  (one, bits) => 16n * oddSeries(one / 5n, -1n, bits) - 4n * oddSeries(one / 239n, -1n, bits),
);
const fixedLog2 = fixedConstant((one, bits) => 2n * oddSeries(one / 3n, 1n, bits));

function roughLog(q) {
  const size = magnitude(q);
  const twos = Math.abs(size) > 1 ? size : 0;
  const m = roughProduct(q, scaled(1n, -twos));
  const z = new Ratio(m.num - m.den, m.num + m.den);
  const bits = bitsNear(z);
  return scaled(2n * oddSeries(fixedPoint(z, bits), 1n, bits) + BigInt(twos) * fixedLog2(bits), -bits);
}

function roughExp(q) {
  const twos = Math.round(ratioToDouble(q) / Math.LN2);
  if (twos > LARGEST_BITS) tooLarge();
  if (twos < -LARGEST_BITS) return new Ratio(0n, 1n, true);
  const shift = BigInt(SERIES_BITS);
  const x = fixedPoint(q, SERIES_BITS) - BigInt(twos) * fixedLog2(SERIES_BITS);
  let total = 1n << shift;
  for (let term = x, k = 1n; term !== 0n; k++) {
    total += term;
    term = ((term * x) >> shift) / (k + 1n);
  }
  return scaled(total, twos - SERIES_BITS);
}

/** The sine of `q` plus a number of quarter turns. */
function roughSine(q, quarters) {
  if (magnitude(q) > 20_000) refuse("This angle is too large.");
  const bits = bitsNear(q) + Math.max(0, magnitude(q));
  const shift = BigInt(bits);
  const pi = fixedPi(bits);
  const x = (fixedPoint(q, bits) + (quarters * pi) / 2n) % (2n * pi);
  const square = (x * x) >> shift;
  let total = 0n;
  for (let term = x, k = 2n; term !== 0n; k += 2n) {
    total += term;
    term = -((term * square) >> shift) / (k * (k + 1n));
  }
  const sine = scaled(total, -bits);
  return q.rough && magnitude(q) < 64 && isNoise(sine, q) ? new Ratio(0n, 1n, true) : sine;
}

function roughArctan(q) {
  const bits = bitsNear(q);
  const shift = BigInt(bits);
  const one = 1n << shift;
  let x = fixedPoint(q, bits);
  // Halve the angle three times, to where the series is quick.
  for (let i = 0; i < 3; i++) x = (x << shift) / (one + integerRoot(one * one + x * x, 2));
  return scaled(8n * oddSeries(x, -1n, bits), -bits);
}
