// JavaScript's operators with its own conversions, as the rewritten program calls them.

const isPrimitive = (x) =>
  x === null || (typeof x !== "object" && typeof x !== "function") || x instanceof Real;

function primitive(x, hint) {
  if (isPrimitive(x)) return x;
  if (typeof x === "function") {
    refuse(
      `${x.name || "This"} is a function, not a number. Call it, or declare a variable and give it a value.`,
    );
  }
  if (solutionSets.has(x) && hint === "number") return onlySolution(x);
  const convert = x[Symbol.toPrimitive];
  for (const method of convert ? [convert] : [x.valueOf, x.toString]) {
    const result = typeof method === "function" ? method.call(x, hint) : x;
    if (isPrimitive(result)) return result;
  }
  throw new TypeError("Cannot convert object to primitive value");
}

/** A number or a BigInt. */
function numeric(x) {
  if (isNumber(x)) return x;
  x = primitive(x, "number");
  if (isNumber(x) || typeof x === "bigint") return x;
  if (typeof x === "string") return numberOfText(x);
  return x === undefined ? notANumber("it calculates with a value that is undefined") : Number(x);
}

function mixedBigInt() {
  throw new TypeError("Cannot mix BigInt and other types");
}

function toNumber(x) {
  x = numeric(x);
  return typeof x === "bigint" ? mixedBigInt() : x;
}

function binary(symbol, onNumbers, onBigInts) {
  return (a, b) => {
    a = numeric(a);
    b = numeric(b);
    if (typeof a === "bigint" && typeof b === "bigint") return onBigInts(a, b);
    if (typeof a === "bigint" || typeof b === "bigint") mixedBigInt();
    const result = onNumbers(a, b);
    return state.audit === null ? result : audited(symbol, [a, b], result);
  };
}

function toInt32(x) {
  return x instanceof Real ? Number(BigInt.asIntN(32, toBigInt(truncated(x)))) : x;
}

const isInt32 = (x) => typeof x === "number" && (x | 0) === x;

/** The whole part of a number, with all its bits. As in `counts[key] | 0`, NaN is 0. */
function bitsOf(x) {
  if (isSpecial(x) && x === x) refuse("Infinity has no bits. Check the value before this operator.");
  return x === x ? toBigInt(truncated(x)) : 0n;
}

/** `fits` says when JavaScript's own 32 bits give the same. */
function bitwise(symbol, apply, fits = () => true, applyWhole = apply) {
  const slow = binary(symbol, (a, b) => wholeNumber(applyWhole(bitsOf(a), bitsOf(b))), applyWhole);
  return (a, b) => (isInt32(a) && isInt32(b) && fits(a, b) ? apply(a, b) : slow(a, b));
}

function shift(symbol, apply, fits, applyWhole = apply) {
  const checked = (a, places) => {
    if (places < 0n) refuse(`${symbol} needs a number of places that is not negative.`);
    if (symbol === "<<" && places > LARGEST_BITS) tooLarge();
    return applyWhole(a, places);
  };
  return bitwise(symbol, apply, (a, b) => b >= 0 && b < 32 && fits(a, b), checked);
}

/** `-5 >>> 0` asks for the 32 bits of a negative number. */
function shiftedUnsigned(a, places) {
  if (a < -(2n ** 31n)) refuse(">>> cannot shift a negative number of over 32 bits. Use >>.");
  return (a < 0n ? BigInt.asUintN(32, a) : a) >> places;
}

const addNumbers = binary("+", plus, (a, b) => a + b);
const subtractSlowly = binary("-", minus, (a, b) => a - b);
const multiplySlowly = binary("*", times, (a, b) => a * b);
const divideSlowly = binary("/", over, (a, b) => a / b);
const moduloSlowly = binary("%", remainder, (a, b) => a % b);
const raiseSlowly = binary("**", power, (a, b) => a ** b);

function addSlowly(a, b) {
  if (isNumber(a) && isNumber(b)) return addNumbers(a, b);
  const operand = (x, other) =>
    primitive(loneSolution(x), solutionSets.has(x) && typeof other !== "string" ? "number" : "default");
  [a, b] = [operand(a, b), operand(b, a)];
  if (typeof a !== "string" && typeof b !== "string") return addNumbers(a, b);
  if (expressions.size > 0 && [a, b].every((x) => isNumber(x) || expressions.has(x))) {
    refuse("+ joins algebra as text. To add, write simplify(`(${a}) + (${b})`).");
  }
  if ([a, b].every((x) => isNumber(x) || roundedTexts.has(x)))
    refuse("toFixed gives text, which + joins. To add, round with round(x, places).");
  const text = `${a}${b}`;
  return watchesSplices && text.length <= LONGEST_MATHS ? joinedText(a, b) : text;
}

function order(a, b) {
  if (isNumber(a) && isNumber(b)) return compare(a, b);
  a = primitive(a, "number");
  b = primitive(b, "number");
  // What toFixed gives is text, by which "9.50" comes after "10.25".
  const isText = (x) => typeof x === "string";
  if (isText(a) && isText(b) && ![a, b].every((x) => /^-?\d+\.\d+$/.test(x))) return a < b ? -1 : a > b ? 1 : 0;
  return compare(numeric(a), numeric(b));
}

function strictlyEqual(a, b) {
  if (a === b) return true;
  if (typeof a !== "object" && typeof b !== "object") return false;
  if (solutionSets.has(a) && solutionSets.has(b))
    return a.length === b.length && a.every((x, i) => strictlyEqual(x, b[i]));
  if (isNumber(b) && solutionSets.has(a)) a = onlySolution(a);
  if (isNumber(a) && solutionSets.has(b)) b = onlySolution(b);
  return isNumber(a) && isNumber(b) && compare(a, b) === 0;
}

function looselyEqual(a, b) {
  if (typeof a === "number" && typeof b === "number") return a === b;
  if ([a, b].some((x) => solutionSets.has(x))) {
    if ([a, b].every((x) => isNumber(x) || solutionSets.has(x))) return strictlyEqual(a, b);
    [a, b] = [loneSolution(a), loneSolution(b)];
  }
  if (a == null || b == null || (!isPrimitive(a) && !isPrimitive(b))) return a == b;
  if (typeof a === "function" || typeof b === "function") return false;
  [a, b] = [primitive(a, "default"), primitive(b, "default")];
  const isComparable = (x) => x != null && typeof x !== "symbol";
  if ((isNumber(a) || isNumber(b)) && isComparable(a) && isComparable(b))
    return compare(numeric(a), numeric(b)) === 0;
  return a == b;
}

const representatives = new Map();

/** One object for all equal numbers, for Set, Map and switch, which go by identity. */
function representative(x) {
  x = loneSolution(x);
  if (!(x instanceof Real)) return x;
  if (x.rough) state.doubt = true;
  const double = ratioToDouble(asRatio(x));
  if (isSafeInteger(double) && compare(x, double) === 0) return double;
  const key = isExactRatio(x) && x.den === 1n ? x.num : double;
  if (!representatives.has(key)) representatives.set(key, []);
  const alike = representatives.get(key);
  return alike.find((other) => compare(other, x) === 0) ?? (alike.push(x), x);
}

/** A double for a built-in that wants a position or a count. */
function positionOf(x) {
  if (x.rough) state.doubt = true;
  const double = toDouble(x);
  if (Math.abs(double) > 2 ** 52) return double;
  // Rounding to a double must not carry the value across a whole number.
  const below = Number(floorOf(x));
  return isWhole(x) ? below : double > below && double < below + 1 ? double : below + 0.5;
}

const stepped = (x, by) => (typeof (x = numeric(x)) === "bigint" ? x + BigInt(by) : plus(x, by));

const operators = {
  add(a, b) {
    if (typeof a === "number" && typeof b === "number" && isSafeInteger(a + b)) return a + b;
    return addSlowly(a, b);
  },
  subtract(a, b) {
    if (typeof a === "number" && typeof b === "number" && isSafeInteger(a - b)) return a - b;
    return subtractSlowly(a, b);
  },
  multiply(a, b) {
    if (typeof a === "number" && typeof b === "number" && isSafeInteger(a * b)) return a * b;
    return multiplySlowly(a, b);
  },
  divide(a, b) {
    return typeof a === "number" && typeof b === "number" && a % b === 0 ? a / b : divideSlowly(a, b);
  },
  floorOfQuotient(math, a, b) {
    const isPlain = math.floor === exactFloor && isSafeInteger(a) && isSafeInteger(b) && a >= 0 && b > 0;
    return isPlain ? (a - (a % b)) / b : math.floor(operators.divide(a, b));
  },
  modulo(a, b) {
    return isSafeInteger(a) && isSafeInteger(b) && b !== 0 ? a % b : moduloSlowly(a, b);
  },
  raise(a, b) {
    if (isSafeInteger(a) && isSafeInteger(b) && b >= 0 && b <= 53) {
      let result = 1;
      for (let i = 0; i < b; i++) result *= a;
      if (isSafeInteger(result)) return result;
    }
    return raiseSlowly(a, b);
  },
  and: bitwise("&", (a, b) => a & b),
  or: bitwise("|", (a, b) => a | b),
  xor: bitwise("^", (a, b) => a ^ b),
  shiftLeft: shift("<<", (a, b) => a << b, (a, b) => (a << b) >> b === a),
  shiftRight: shift(">>", (a, b) => a >> b, () => true),
  shiftUnsigned: shift(">>>", (a, b) => a >>> b, () => true, shiftedUnsigned),
  less: (a, b) => (typeof a === "number" && typeof b === "number" ? a < b : order(a, b) < 0),
  atMost: (a, b) => (typeof a === "number" && typeof b === "number" ? a <= b : order(a, b) <= 0),
  greater: (a, b) => (typeof a === "number" && typeof b === "number" ? a > b : order(a, b) > 0),
  atLeast: (a, b) => (typeof a === "number" && typeof b === "number" ? a >= b : order(a, b) >= 0),
  same: strictlyEqual,
  notSame: (a, b) => !strictlyEqual(a, b),
  equal: looselyEqual,
  notEqual: (a, b) => !looselyEqual(a, b),
  instance: (a, b) => !(a instanceof Real) && a instanceof b,
  negate: (x) => opposite(numeric(x)),
  positive: toNumber,
  invert: (x) => (isInt32((x = numeric(x))) || typeof x === "bigint" ? ~x : wholeNumber(~bitsOf(x))),
  type: (x) => (isNumber(loneSolution(x)) ? "number" : typeof x),
  increase: (x) => (typeof x === "number" && isSafeInteger(x + 1) ? x + 1 : stepped(x, 1)),
  decrease: (x) => (typeof x === "number" && isSafeInteger(x - 1) ? x - 1 : stepped(x, -1)),
  itself: (x) => x,
  representative,
  count: (x) => ((x = loneSolution(x)) instanceof Real ? positionOf(x) : x),
  key(x) {
    if (typeof x === "object" && isRough(x)) state.doubt = true;
    return x;
  },
  /** For `text[i]` and `text.length`. */
  inspect(x) {
    if (typeof x === "string") noteDissection(x);
    return x;
  },
  /** `f()[g()] += 1` calls each function once: it becomes `hold(f(), g())[heldKey] = add(held[heldKey], 1)`. */
  hold(object, key) {
    operators.heldKey = typeof key === "object" ? String(key) : key;
    return (operators.held = object);
  },
  held: null,
  heldKey: null,
};
