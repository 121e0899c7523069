// Makes the built-ins aware of Reals, and removes those that cannot be exact, repeatable or stopped.

const KEPT_GLOBALS = new Set(
  `Array BigInt Boolean Date Error EvalError Infinity Intl Iterator JSON Map Math NaN Number Object RangeError
  ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError URIError WeakMap WeakSet decodeURI
  decodeURIComponent encodeURI encodeURIComponent globalThis undefined`.split(/\s+/),
);

/** Set properties the way that built-ins are set: unseen by `for ... in`. */
function define(target, properties) {
  for (const key of Reflect.ownKeys(properties)) {
    Object.defineProperty(target, key, { value: properties[key], writable: true, configurable: true });
  }
}

function wrap(target, names, makeWrapper) {
  for (const name of names) {
    if (name in target) define(target, { [name]: makeWrapper(target[name]) });
  }
}

/** Called when the first inexact numeral is written, so that other programs keep V8's fast strings. */
function watchStringMethods() {
  const cutters =
    `at charAt charCodeAt codePointAt endsWith includes indexOf lastIndexOf match matchAll replace
    replaceAll search slice split startsWith substr substring`.split(/\s+/);
  wrap(
    String.prototype,
    [...cutters, Symbol.iterator],
    (method) =>
      function (...rest) {
        noteDissection(String(this));
        return method.apply(this, rest);
      },
  );
}

/** JavaScript would stop at the comma of "1,250". */
function textToParse(x) {
  const text = String(x).trim();
  if (/^[+-]?\d{1,3},\d{3}(?!\d)/.test(text)) refuse(`Take the commas out of "${text}" before parsing it.`);
  return text;
}

function exactParseFloat(x) {
  if (isNumber(x)) return x;
  const text = textToParse(x);
  const match = NUMERAL.exec(text);
  return match
    ? readNumeral(match)
    : /^[+-]?Infinity/.test(text)
      ? Number.parseFloat(text)
      : unreadable(text);
}

function exactParseInt(x, radix, list) {
  // `texts.map(parseInt)` also passes each position, and the list.
  radix = Array.isArray(list) ? 0 : toInt32(toNumber(radix ?? 0)) | 0;
  if (x instanceof Real && (radix === 0 || radix === 10)) return truncated(x);
  const text = textToParse(x);
  noteDissection(text);
  const double = Number.parseInt(text, radix);
  if (double !== double) return unreadable(text);
  if (isSafeInteger(double)) return double;
  const isHex = (radix === 0 || radix === 16) && /^[+-]?0x/i.test(text);
  const base = isHex ? 16 : radix || 10;
  let total = 0n;
  for (const character of text.replace(isHex ? /^[+-]?0x/i : /^[+-]/, "")) {
    const digit = Number.parseInt(character, base);
    if (digit !== digit) break;
    total = total * BigInt(base) + BigInt(digit);
  }
  return wholeNumber(double < 0 ? -total : total);
}

function installNumbers() {
  const exactNumber = function Number(x) {
    x = arguments.length === 0 ? 0 : numeric(x);
    if (typeof x === "bigint") x = wholeNumber(x);
    return new.target ? Object(x) : x;
  };
  exactNumber.prototype = Number.prototype;
  const parsers = { parseFloat: exactParseFloat, parseInt: exactParseInt };
  define(exactNumber, {
    ...parsers,
    isFinite: (x) => isNumber((x = loneSolution(x))) && !isSpecial(x),
    isInteger: (x) => isNumber((x = loneSolution(x))) && isWhole(x),
    isSafeInteger: (x) => isNumber((x = loneSolution(x))) && isWhole(x) && compare(sizeOf(x), LARGEST_SAFE) <= 0,
    isNaN: Number.isNaN,
    EPSILON: new Ratio(1n, 1n << 52n),
    MAX_VALUE: new Ratio(BigInt(Number.MAX_VALUE)),
    MIN_VALUE: new Ratio(1n, 1n << 1074n),
    MAX_SAFE_INTEGER: Number.MAX_SAFE_INTEGER,
    MIN_SAFE_INTEGER: Number.MIN_SAFE_INTEGER,
    POSITIVE_INFINITY: Infinity,
    NEGATIVE_INFINITY: -Infinity,
    NaN,
  });
  define(Number.prototype, { constructor: exactNumber });
  wrap(Number.prototype, ["toFixed", "toPrecision"], (method) =>
    function (digits) {
      return notedAsRounded(method.call(this, digits));
    },
  );
  Object.setPrototypeOf(Real.prototype, Number.prototype);
  define(Real.prototype, realMethods);
  for (const kind of [Real, Ratio, Surd]) delete kind.prototype.constructor;

  function exactBigInt(x) {
    x = primitive(x, "number");
    if (typeof x === "string") noteDissection(x);
    if (!(x instanceof Real)) return BigInt(x);
    if (isWhole(x)) return toBigInt(x);
    throw new RangeError(`The number ${x} cannot be converted to a BigInt because it is not an integer`);
  }
  exactBigInt.prototype = BigInt.prototype;
  define(exactBigInt, { asIntN: BigInt.asIntN, asUintN: BigInt.asUintN });

  define(globalThis, {
    ...parsers,
    Number: exactNumber,
    BigInt: exactBigInt,
    Math: exactMath,
    structuredClone: (x) => cloned(x),
    isNaN: (x) => Number.isNaN(toNumber(x)),
    isFinite: (x) => !isSpecial(toNumber(x)),
  });
}

/** Numbers go by size, lists item by item, and words as text. */
function naturalOrder(a, b) {
  if (typeof a === "number" && typeof b === "number") return a - b;
  [a, b] = [loneSolution(a), loneSolution(b)];
  if (Array.isArray(a) && Array.isArray(b)) {
    const orders = a.slice(0, b.length).map((x, i) => naturalOrder(x, b[i]));
    return orders.find((each) => each !== 0) ?? a.length - b.length;
  }
  const isValue = (x) => isNumber(x) || typeof x === "bigint";
  if (isValue(a) && isValue(b)) return compare(a, b);
  const texts = [String(a), String(b)];
  const asText = texts[0] < texts[1] ? -1 : texts[0] > texts[1] ? 1 : 0;
  const areNumerals = texts.every((text) => /^-?\d+(\.\d+)?$/.test(text));
  if (areNumerals && compare(...texts.map(numberOfText)) * asText < 0)
    refuse("sort() is given numbers as text. Say how to order them: sort((a, b) => a - b).");
  return asText;
}

function installCollections() {
  const byValue = (method) =>
    function (key, value) {
      return method.call(this, typeof key === "object" ? representative(key) : key, value);
    };
  wrap(Set.prototype, ["add", "has", "delete"], byValue);
  wrap(Map.prototype, ["get", "set", "has", "delete", "getOrInsert", "getOrInsertComputed"], byValue);
  wrap(
    Map,
    ["groupBy"],
    (method) => (items, keyOf) => method(items, (item, i) => representative(keyOf(item, i))),
  );
  wrap(
    Object,
    ["is"],
    (method) => (a, b) => (a instanceof Real || b instanceof Real ? strictlyEqual(a, b) : method(a, b)),
  );

  wrap(
    Array.prototype,
    ["includes", "indexOf", "lastIndexOf"],
    (method) =>
      function (wanted, ...rest) {
        // Only an approximation, a closed form or a solution can equal a native integer without being one.
        wanted = loneSolution(wanted);
        const needsValues =
          wanted instanceof Real || (typeof wanted === "number" && (state.hasIrrationals || watchesSplices));
        if (!needsValues) return method.call(this, wanted, ...rest);
        const items = Array.prototype.map.call(this, (x) =>
          isNumber(loneSolution(x)) && strictlyEqual(x, wanted) ? wanted : x,
        );
        return method.call(items, wanted, ...rest);
      },
  );
  wrap(
    Array.prototype,
    ["sort", "toSorted"],
    (method) =>
      function (comparator) {
        if (typeof comparator !== "function") return method.call(this, comparator ?? naturalOrder);
        return method.call(this, (a, b) => {
          const result = comparator(a, b);
          // `(a, b) => a > b` never says that a comes first.
          if (result === false) return comparator(b, a) ? -1 : 0;
          return result instanceof Real ? signOf(result) : result;
        });
      },
  );
}

function parseExactly(text, revive) {
  return parseJson(text, function (key, value, { source }) {
    if (typeof value === "number" && source) value = numberOfText(source);
    return typeof revive === "function" ? revive.call(this, key, value) : value;
  });
}

/** Node and browsers have `structuredClone`, and V8 alone does not. */
function cloned(x, copies = new Map()) {
  if (isPrimitive(x)) return x;
  if (copies.has(x)) return copies.get(x);
  if (x instanceof Date) return new Date(x);
  const copy = x instanceof Map ? new Map() : x instanceof Set ? new Set() : Array.isArray(x) ? [] : {};
  copies.set(x, copy);
  if (x instanceof Map) for (const [key, item] of x) copy.set(cloned(key, copies), cloned(item, copies));
  else if (x instanceof Set) for (const item of x) copy.add(cloned(item, copies));
  else for (const key of Object.keys(x)) copy[key] = cloned(x[key], copies);
  if (Array.isArray(x)) copy.length = x.length;
  return copy;
}

function installFormats() {
  define(JSON, { parse: parseExactly });
  define(Real.prototype, {
    toJSON() {
      return rawJSON(textOf(this));
    },
  });
  wrap(JSON, ["stringify"], () => (data, replacer, space) => {
    if (typeof replacer !== "function") return writeJson(data, replacer, space);
    const replace = function (key, value) {
      value = replacer.call(this, key, this[key] instanceof Real ? this[key] : value);
      return value instanceof Real ? value.toJSON() : value;
    };
    return writeJson(data, replace, space);
  });

  const numberFormat = Intl.NumberFormat.prototype;
  const { get: nativeFormat } = Object.getOwnPropertyDescriptor(numberFormat, "format");
  Object.defineProperty(numberFormat, "format", {
    get() {
      return (x) => formatted(x, nativeFormat.call(this));
    },
  });
  wrap(
    numberFormat,
    ["formatToParts"],
    (method) =>
      function (x) {
        return formatted(x, (digits) => method.call(this, digits));
      },
  );
}

function installDates() {
  const noClock = () => refuse("Today's date is not available. Use the dates in the question.");
  const fixedDate = function (...parts) {
    if (!new.target || parts.length === 0) noClock();
    return Reflect.construct(Date, parts.map(operators.count), new.target);
  };
  fixedDate.prototype = Date.prototype;
  define(fixedDate, { UTC: Date.UTC, parse: Date.parse, now: noClock });
  define(Date.prototype, { constructor: fixedDate });
  define(globalThis, { Date: fixedDate });
}

function installBuiltins() {
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (KEPT_GLOBALS.has(name) || Reflect.deleteProperty(globalThis, name)) continue;
    globalThis[name] = () => refuse(`${name} is not available here. Use plain JavaScript.`);
  }
  delete Array.fromAsync;
  // Code made from text would run with doubles, and a function's text would show the rewriting.
  const noCodeFromText = () => refuse("Code cannot be made from text here. Write the calculation directly.");
  for (const example of [function () {}, function* () {}]) {
    define(Object.getPrototypeOf(example), { constructor: noCodeFromText });
  }
  define(Object.getPrototypeOf(define), {
    toString() {
      return `[function ${this.name}]`;
    },
  });
  Error.stackTraceLimit = 40;

  installNumbers();
  installCollections();
  installFormats();
  installDates();
}
