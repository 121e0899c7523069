// The files of this folder are joined into one function, in the order that contexts.py lists.

// A program may assign to these globals, or meet the exact versions that builtins.js installs.
const { Array, BigInt, Boolean, Date, Error, Intl, Map, Math, Number, Object } = globalThis;
const { RangeError, Reflect, Set, String, Symbol, SyntaxError, TypeError, WeakMap } = globalThis;
const { isSafeInteger, isFinite: isFiniteDouble } = Number;
const { parse: parseJson, stringify: writeJson, rawJSON } = JSON;

const state = {
  // An approximation has steered the program where no single value can carry the mark (a tie in a
  // comparison, an index, digits cut out of text). Everything from here on is approximate.
  doubt: false,
  // Functions such as sine have been called so often that they now work in doubles.
  coarse: false,
  // Whether any approximation or closed form has been made.
  hasIrrationals: false,
  // Why the program was stopped. A `catch` cannot undo it.
  halt: null,
  // Where NaN first arose.
  firstNaN: null,
  // When SymPy is to check the run: the first operations that left the safe integers.
  audit: null,
};
const AUDITED_OPERATIONS = 200;

/** The innermost line of the program in an error's stack. The rewriting keeps every line break. */
function lineOf(error) {
  const found = /\bat .*program\.js:(\d+):/.exec(error.stack);
  return found ? Number(found[1]) : null;
}

function halt(reason) {
  state.halt ??= { line: lineOf(new Error()), ...reason };
  throw state.halt;
}

function refuse(message) {
  halt({ kind: "runtime", message });
}

/** NaN is an error only as the result, so keep its cause for that message. */
function notANumber(cause) {
  state.firstNaN ??= { cause, line: lineOf(new Error()) };
  return NaN;
}

function audited(operation, operands, result) {
  if (state.audit !== null && state.audit.length < AUDITED_OPERATIONS && !state.doubt) {
    state.audit.push({ operation, operands, result, line: lineOf(new Error()) });
  }
  return result;
}
