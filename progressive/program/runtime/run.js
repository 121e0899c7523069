// Runs one rewritten program and reports on it as one JSON string.

const { eval: evaluateGlobally, Function: compileFunction } = globalThis;

const trace = {
  steps: [],
  operands: {},
  turns: {},
  calls: {},
  output: "",
  outputRoom: 0,
  // Each is `{value}` once it is known.
  logged: null,
  innerAnswer: null,
  lastExpression: null,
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
  if (isBlank || (trace.logged && isAfterword(values))) return;
  trace.logged = { value: values, place: new Error() };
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
  factor: asFactor,
  base: asBase,
  step(id, owner, value) {
    if (isTraced(owner)) trace.steps.push({ id, value: snapshot(value), algebra: algebraWorking });
    return value;
  },
  stepAfter(id, owner, read) {
    if (isTraced(owner)) hooks.step(id, owner, attempt(read)?.value);
  },
  operand(id, owner, value) {
    if (isTraced(owner))
      trace.operands[id] = snapshot(solutionSets.has(value) && value.length === 1 ? value[0] : value);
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
  keep(role, value) {
    trace[role] = { value };
    return value;
  },
  keepDefined: (role, value) => (value === undefined ? value : hooks.keep(role, value)),
  thrown(line, value) {
    trace.throwLine = line;
    return value;
  },
  caught() {
    if (state.halt) throw state.halt;
  },
});

/** `{value}`, in the order that docs/programs.md gives, or null. */
function chooseAnswer() {
  const answer = attempt(trace.readAnswer);
  if (answer && typeof answer.value !== "function") return answer;
  if (trace.returned) return trace.returned;
  if (trace.logged) return { ...trace.logged, value: loggedResult(trace.logged.value) };
  if (trace.lastExpression?.value !== undefined) return trace.lastExpression;
  const last = trace.steps.findLast(({ id }) => id in trace.variables);
  return trace.innerAnswer ?? answer ?? trace.lastExpression ?? (last && attempt(trace.variables[last.id]));
}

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
  try {
    hooks.constants = constants.map((numeral) => exactNumeral(NUMERAL.exec(numeral)));
    evaluateGlobally(`${code}\n//# sourceURL=program.js`)(hooks)();
    chosen = state.halt ? null : chooseAnswer();
    return chosen ? { answer: describeAnswer(chosen.value) } : {};
  } catch (error) {
    if (state.halt) return {};
    if (chosen && error?.unusable)
      return { ...error, line: chosen.place && lineOf(chosen.place), firstNaN: state.firstNaN };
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
