// Numbers to text and back.

const NUMERAL = /^([+-]?)(?:(\d+)\.?(\d*)|\.(\d+))(?:e([+-]?\d+))?/i;
const NUMERALS = /\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[+-]?\d+)?/g;
const tenTo = (exponent) =>
  exponent < 0 ? new Ratio(1n, 10n ** BigInt(-exponent)) : new Ratio(10n ** BigInt(exponent));

// A string cannot carry a mark, so each unsigned numeral that only approximates its number is kept here
// with that number. Reading it back gives the number; cutting it up raises doubt.
const standsFor = new Map();

const inexactNumerals = (text) => (NUMERALS[Symbol.match](text) ?? []).filter((n) => standsFor.has(n));

function noteDissection(text) {
  if (standsFor.size > 0 && inexactNumerals(text).length > 0) state.doubt = true;
}

/** Do the runtime's own work, which must not count as the program's use of an approximation. */
function quietly(work) {
  const { doubt } = state;
  const result = work();
  state.doubt = doubt;
  return result;
}

function remember(numeral, x) {
  if (standsFor.size === 0) watchStringMethods();
  standsFor.set(numeral, x);
}

function exactNumeral([, sign, whole = "", fraction = "", bare = "", exponent = "0"]) {
  const shift = Number(exponent) - (fraction + bare).length;
  if (Math.abs(shift) > 1_000_000) tooLarge();
  return settled(ratioProduct(new Ratio(BigInt(sign + whole + fraction + bare)), tenTo(shift)));
}

function readNumeral(match) {
  const known = standsFor.size > 0 ? standsFor.get(/[^+-].*/.exec(match[0])[0]) : undefined;
  if (known === undefined) return exactNumeral(match);
  if (known === 0) state.doubt = true;
  return match[1] === "-" ? opposite(known) : known;
}

const unreadable = (text) => notANumber(`it uses the text ${writeJson(text.slice(0, 40))} as a number`);

function numberOfText(text) {
  text = text.trim();
  const match = NUMERAL.exec(text);
  if (match?.[0] === text) return readNumeral(match);
  const double = Number(text);
  if (double !== double) return unreadable(text);
  return /^0[box]/i.test(text) ? wholeNumber(BigInt(text)) : double;
}

/** The size of `x` times 10 ** places, to the nearest whole number, with halves rounded up. */
function roundedDigits(x, places) {
  const size = sizeOf(x);
  if (!isExactRatio(size)) return floorOf(plus(times(size, tenTo(places)), HALF));
  const scale = tenTo(places);
  return nearestInteger(new Ratio(size.num * scale.num, size.den * scale.den));
}

function withPoint(digits, places) {
  if (places <= 0) return `${digits * 10n ** BigInt(-places)}`;
  const unit = 10n ** BigInt(places);
  return `${digits / unit}.${String(digits % unit).padStart(places, "0")}`;
}

/** The power of ten of the first digit. */
function decade(x) {
  const q = sizeOf(asRatio(x));
  let exponent = Math.floor((magnitude(q) - 1) * Math.log10(2));
  for (; ; exponent++) {
    const next = tenTo(exponent + 1);
    if (q.num * next.den < next.num * q.den) return exponent;
  }
}

/** The first `count` digits, rounded, and the power of ten of the first. */
function leadingDigits(x, count) {
  const exponent = decade(x);
  const digits = roundedDigits(x, count - 1 - exponent);
  return digits === 10n ** BigInt(count) ? [digits / 10n, exponent + 1] : [digits, exponent];
}

const scientific = (mantissa, exponent) => `${mantissa}e${exponent < 0 ? "" : "+"}${exponent}`;

/** A plain decimal with no zeros at the end of its fraction. */
function shortPoint(digits, places) {
  for (; places > 0 && digits % 10n === 0n; places--) digits /= 10n;
  return withPoint(digits, places);
}

/** An unsigned approximation with `count` digits, or more if it takes more to show `places` decimals. */
function approximateNumeral(x, count, places) {
  const q = asRatio(x);
  const size = decade(q);
  const isPlain = size > -10 && size < (state.coarse && isRough(x) ? 15 : 40);
  if (state.coarse && isRough(x)) count = Math.min(count, 12);
  else if (isPlain) count = Math.max(count, size + 1 + places);
  const [digits, exponent] = leadingDigits(new Ratio(q.num, q.den), count);
  return isPlain
    ? shortPoint(digits, count - 1 - exponent)
    : scientific(shortPoint(digits, count - 1), exponent);
}

/** Every digit of the size of an exact Ratio, or null if they never end. */
function terminatingNumeral(q) {
  if (q.den === 1n) return String(absolute(q.num));
  const places = bitLength(q.den);
  const scale = 10n ** BigInt(places);
  return scale % q.den === 0n ? shortPoint(absolute(q.num) * (scale / q.den), places) : null;
}

const minusSign = (x) => (signOf(x) < 0 ? "-" : "");

function textOf(x) {
  let numeral = isExactRatio(x) ? terminatingNumeral(x) : null;
  if (numeral === null) {
    const size = sizeOf(x);
    const double = ratioToDouble(asRatio(size));
    const isTaken = () =>
      standsFor.has(numeral) && quietly(() => compare(standsFor.get(numeral), size)) !== 0;
    const looksWhole = Number.isInteger(double) && !x.rough;
    numeral =
      double > 1e-6 && double < 1e6 && !looksWhole ? String(double) : approximateNumeral(size, 17, 10);
    // Different numbers need different texts, or they would share a key in an object.
    for (let count = 30; count < 500 && isTaken(); count *= 2) numeral = approximateNumeral(size, count, 10);
    remember(numeral, size);
  }
  return minusSign(x) + numeral;
}

// The latest decimals that toFixed and toPrecision have written.
const roundedTexts = new Set();
const MOST_ROUNDED_TEXTS = 1000;

function notedAsRounded(text) {
  if (roundedTexts.size === MOST_ROUNDED_TEXTS) roundedTexts.clear();
  if (/\./.test(text)) roundedTexts.add(text);
  return text;
}

/** Rounding an exact number as asked is exact; rounding an approximation is not. */
function roundedText(x, numeral) {
  if (x.rough) remember(numeral, roughCopy(numeral));
  return notedAsRounded(minusSign(x) + numeral);
}

function digitCount(argument, least, method) {
  const count = Math.trunc(Number(argument ?? 0)) || 0;
  if (count < least || count > 100)
    throw new RangeError(`${method}() argument must be between ${least} and 100`);
  return count;
}

function textInBase(x, radix) {
  const size = sizeOf(x);
  const whole = toBigInt(size);
  let text = whole.toString(radix);
  let rest = minus(size, wholeNumber(whole));
  for (let place = 0; rest !== 0 && place < 200; place++) {
    rest = times(rest, radix);
    text += (place === 0 ? "." : "") + floorOf(rest).toString(radix);
    rest = minus(rest, floored(rest));
  }
  if (rest !== 0) state.doubt = true;
  return minusSign(x) + text;
}

/** Intl formats a BigInt or a decimal string without passing through a double. */
function formatted(x, format) {
  if (!(x instanceof Real)) return format(x);
  const isInteger = isExactRatio(x) && x.den === 1n;
  if (!isInteger && !isFiniteDouble(toDouble(x))) refuse("This number is too large to format. Use toFixed.");
  const places = isInteger ? 0 : (x.rough ? 45 : 120) - Math.min(0, decade(x));
  const result = format(isInteger ? x.num : minusSign(x) + withPoint(roundedDigits(x, places), places));
  if (x.rough && typeof result !== "string") state.doubt = true;
  else if (x.rough)
    for (const numeral of NUMERALS[Symbol.match](result) ?? []) remember(numeral, roughCopy(numeral));
  return result;
}

const ungrouped = (numeral) => /,/g[Symbol.replace](numeral, "");
const roughNumber = (numeral) =>
  times(exactNumeral(NUMERAL.exec(ungrouped(numeral))), new Ratio(1n, 1n, true));
const roughCopy = (numeral) => quietly(() => roughNumber(numeral));

const realMethods = {
  toString(radix) {
    return radix === undefined || Number(radix) === 10
      ? textOf(this)
      : textInBase(this, Math.trunc(Number(radix)));
  },
  toFixed(places) {
    places = digitCount(places, 0, "toFixed");
    return roundedText(this, withPoint(roundedDigits(this, places), places));
  },
  toPrecision(count) {
    if (count === undefined) return textOf(this);
    count = digitCount(count, 1, "toPrecision");
    const [digits, exponent] = leadingDigits(this, count);
    const isPlain = exponent >= -6 && exponent < count;
    return roundedText(
      this,
      isPlain ? withPoint(digits, count - 1 - exponent) : scientific(withPoint(digits, count - 1), exponent),
    );
  },
  toExponential(places) {
    if (places !== undefined) {
      places = digitCount(places, 0, "toExponential");
      const [digits, exponent] = leadingDigits(this, places + 1);
      return roundedText(this, scientific(withPoint(digits, places), exponent));
    }
    const every = isExactRatio(this) ? terminatingNumeral(this) : null;
    const count = every?.length ?? 17;
    const [digits, exponent] = leadingDigits(this, count);
    const numeral = scientific(shortPoint(digits, count - 1), exponent);
    if (every === null) remember(numeral, sizeOf(this));
    return minusSign(this) + numeral;
  },
  toLocaleString(locales, options) {
    return new Intl.NumberFormat(locales, options).format(this);
  },
  valueOf() {
    return this;
  },
  [Symbol.toPrimitive](hint) {
    return hint === "number" ? positionOf(this) : textOf(this);
  },
  [Symbol.toStringTag]: "Number",
};
