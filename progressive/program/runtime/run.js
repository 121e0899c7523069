// Runs one rewritten program and reports on it as one JSON string.

const { eval: evaluateGlobally, Function: compileFunction } = globalThis;

const trace = {
  steps: [],
  operands: {},
  turns: {},
  calls: {},
  output: "",
  outputRoom: 0,
  // What can stand in for a missing `answer`. Each says `after` how many steps it came.
  prints: [],
  innerAnswers: [],
  expressions: [],
  returned: null,
  readAnswer: null,
  variables: {},
  throwLine: null,
};

function snapshot(x) {
  if (x === undefined || typeof x === "function") return null;
  const value = quietly(() => describe(x, false));
  return state.doubt ? { ...value, exact: false } : value;
}

function logText(x, depth = 0) {
  if (isPrimitive(x) || typeof x === "function" || x instanceof Error || x instanceof Date) return String(x);
  if (depth > 3) return "…";
  const inner = (item) => (typeof item === "string" ? writeJson(item) : logText(item, depth + 1));
  if (Array.isArray(x) || x instanceof Set) return `[${Array.from(x, inner).join(", ")}]`;
  const entries = x instanceof Map ? [...x] : Object.entries(x);
  return `{${entries.map(([key, item]) => `${logText(key, depth + 1)}: ${inner(item)}`).join(", ")}}`;
}

function print(...values) {
  if (typeof values[0] === "string" && values.length > 1 && /%[sdif]/.test(values[0])) {
    const [format, ...rest] = values;
    const text = /%[sdif]/g[Symbol.replace](format, (mark) =>
      rest.length > 0 ? logText(rest.shift()) : mark,
    );
    values = [text, ...rest];
  }
  const line = `${values.map((x) => logText(x)).join(" ")}\n`;
  trace.outputRoom -=
    line.length > trace.outputRoom
      ? line.length
      : /%../g[Symbol.replace](encodeURI(line.toWellFormed()), ".").length;
  if (trace.outputRoom < 0) halt({ kind: "output" });
  trace.output += line;
  return values;
}

function log(...values) {
  values = print(...values);
  const isBlank = values.every((x) => typeof x === "string" && x.trim() === "");
  if (isBlank || !holdsResult(values)) return;
  // A stack is slow to make, and a loop may print thousands of lines.
  const line = trace.prints.length < 100 ? lineOf(new Error()) : null;
  trace.prints.push({ values, line, after: trace.steps.length });
}

function attempt(read) {
  try {
    return { value: read() };
  } catch (error) {
    if (state.halt) throw error;
    return null;
  }
}

// `owner` is the number of the function that a step is in, or 0. A function that is called again has no steps.
const isTraced = (owner) => owner === 0 || trace.calls[owner] === 1;

const hooks = Object.assign(operators, {
  constants: [],
  truth: testedSolutions,
  piece: templatePiece,
  template: filledTemplate,
  step(id, owner, value) {
    if (isTraced(owner)) trace.steps.push({ id, value: snapshot(value), algebra: algebraWorking });
    return value;
  },
  stepAfter(id, owner, read) {
    if (isTraced(owner)) hooks.step(id, owner, attempt(read)?.value);
  },
  operand(id, owner, value) {
    if (isTraced(owner)) trace.operands[id] = snapshot(loneSolution(value));
    return value;
  },
  turn(id) {
    trace.turns[id] = (trace.turns[id] ?? 0) + 1;
  },
  enter(owner) {
    trace.calls[owner] = (trace.calls[owner] ?? 0) + 1;
  },
  watch(readAnswer, variables) {
    Object.assign(trace, { readAnswer, variables });
  },
  returned(value) {
    trace.returned = { value };
    return value;
  },
  innerAnswer(read, value) {
    if (trace.innerAnswers.length < 2)
      trace.innerAnswers.push({ kind: "inner", read, after: trace.steps.length });
    return value;
  },
  expression(value) {
    trace.expressions.push({ kind: "expression", read: () => value, after: trace.steps.length });
    return value;
  },
  definedExpression: (value) => (value === undefined ? value : hooks.expression(value)),
  /** For `7 * 2 // 14`, which is a comment only if it is true. */
  stated(numeral, line, message, value) {
    if (!quietly(() => looselyEqual(value, numeral))) halt({ kind: "runtime", message, line });
    return value;
  },
  thrown(line, value) {
    trace.throwLine = line;
    return value;
  },
  caught() {
    if (state.halt) throw state.halt;
  },
});

function describeThrown(error) {
  if (error instanceof Error)
    return { name: String(error.name), message: String(error.message), line: lineOf(error) };
  return { name: "Error", message: logText(error), line: trace.throwLine };
}

function outcomeOf({ original, code, constants }) {
  try {
    compileFunction(original);
  } catch (error) {
    return { syntax: String(error.message) };
  }
  if (code === null) return {};
  let chosen = null;
  let hasFinished = false;
  try {
    hooks.constants = constants.map((numeral) => exactNumeral(NUMERAL.exec(numeral)));
    evaluateGlobally(`${code}\n//# sourceURL=program.js`)(hooks)();
    hasFinished = true;
    chosen = state.halt ? null : chooseAnswer();
    if (!chosen) return {};
    const { kind, after, line, read } = chosen;
    return { answer: describeAnswer(read()), source: { kind, after, line } };
  } catch (error) {
    if (state.halt) return {};
    if (hasFinished && (error?.unusable || error?.ambiguous))
      return { ...error, line: chosen?.line, firstNaN: state.firstNaN };
    return {
      thrown: attempt(() => describeThrown(error))?.value ?? { name: "Error", message: "", line: null },
    };
  }
}

function auditedOperations() {
  const isCheckable = (x) =>
    isSafeInteger(x) || x instanceof Surd || (x instanceof Ratio && absolute(x.num) < DENOMINATOR_CAP);
  return (state.audit ?? [])
    .filter(({ operands, result }) => [...operands, result].every(isCheckable))
    .map((entry) => ({ ...entry, operands: entry.operands.map(snapshot), result: snapshot(entry.result) }));
}

function run(job) {
  delete globalThis.run;
  algebraReplies = job.replies;
  writtenNumerals = job.written;
  if (job.writesMaths) watchSplices();
  if (Object.keys(job.replies).length > 0) watchTruthTests();
  trace.outputRoom = job.outputBytes;
  state.audit = job.audit ? [] : null;
  const outcome = outcomeOf(job);
  const { steps, operands, turns, calls, output } = trace;
  delete Object.prototype.toJSON;
  delete Array.prototype.toJSON;
  return writeJson({
    ...outcome,
    halt: state.halt,
    steps,
    operands,
    turns,
    calls,
    output,
    operations: auditedOperations(),
  });
}

installBuiltins();
installLibrary();
const aside = (...values) => void print(...values);
const ignore = () => {};
define(globalThis, {
  run,
  console: {
    log,
    info: log,
    debug: log,
    table: log,
    dir: log,
    warn: aside,
    error: aside,
    assert: ignore,
    time: ignore,
    timeEnd: ignore,
  },
});
