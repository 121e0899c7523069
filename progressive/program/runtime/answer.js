// Which of a finished program's values is its answer. ambiguity.py then looks at how it was worked out.

// Prints that hold no result: a rule, a heading, a "Done", and a line that calls itself a check.
const DECORATION =
  /^[\s=*_#.-]*(?:(?:all |program |calculation )?(?:done|finished|completed?)[\s=*_#.!-]*)?$|^\D*(?::|\.\.\.|[=*-]{3})\s*$/i;
const CHECK = /^\W*(?:check|verif(?:y|ication))\s*(?::|\(.*\):)/i;
const CALLED_THE_ANSWER = /^\W*(?:the )?(?:final )?answer(?:\s*(?:[:=]|$)| is\b)/i;

function holdsResult([first, ...rest]) {
  if (typeof first !== "string") return true;
  return !CHECK.test(first) && !(rest.length === 0 && DECORATION.test(first));
}

/** An object stands for its `answer`, its only value, or the text that its own class gives it. */
function unwrapped(x) {
  if (isPrimitive(x) || typeof x === "function" || solutionSets.has(x) || x instanceof Date) return x;
  if (Array.isArray(x)) return x.length === 1 ? x[0] : x;
  if (x instanceof Error) return undefined;
  if ("answer" in x) return x.answer;
  if (typeof x.toString === "function" && x.toString !== Object.prototype.toString) return x.toString();
  const values = Object.values(x);
  return values.length === 1 ? values[0] : x;
}

function describeAnswer(x) {
  x = unwrapped(x);
  if (typeof x === "string") x = resultInText(withBrackets(x), false);
  if (typeof x === "string" && /^[\s,]*$/.test(x)) throw { unusable: "empty" };
  const unusable =
    typeof x === "string" &&
    !expressions.has(x) &&
    /\b(?:NaN|undefined|Infinity)\b|\[object |\[function /.exec(x);
  if (unusable) throw { unusable: unusable[0].startsWith("[") ? "an object" : unusable[0], inside: true };
  const value = quietly(() => describe(x, true));
  return { ...value, exact: value.exact && !state.doubt };
}

const printedValue = ({ values }) =>
  resultInPrint(values.map((x) => (typeof x === "string" ? withBrackets(x) : x)));

function areAlike(...readers) {
  const texts = readers.map((read) => quietly(() => attempt(() => describeAnswer(read()).text)?.value));
  return new Set(texts).size === 1;
}

/** The only print that holds a result, or the only one that says that it is the answer. */
function chosenPrint(inner) {
  const { prints } = trace;
  const called = prints.filter(({ values: [x] }) => typeof x === "string" && CALLED_THE_ANSWER.test(x));
  if (prints.length === 1 || called.length === 1) return called[0] ?? prints[0];
  const last = prints.at(-1);
  if (inner && areAlike(inner.read, () => printedValue(last))) return last;
  throw { ambiguous: `It prints ${prints.length} values.` };
}

/** `{read, kind, after, line}`, in the order that docs/programs.md gives, or null. */
function chooseAnswer() {
  const answer = attempt(trace.readAnswer);
  const explicit = answer && typeof answer.value !== "function" ? answer : trace.returned;
  if (explicit) return { kind: "answer", read: () => explicit.value };
  const inner = trace.innerAnswers.length === 1 ? trace.innerAnswers[0] : null;
  const stated = trace.expressions.filter(({ read }) => read() !== undefined);
  if (trace.prints.length > 0) {
    const print = chosenPrint(inner);
    stated.unshift({ ...print, kind: "print", read: () => printedValue(print) });
  }
  if (stated.length > 1 && !areAlike(...stated.map(({ read }) => read)))
    throw { ambiguous: "It ends with several values." };
  if (stated.length > 0 || inner) return stated[0] ?? inner;
  if (answer) return { kind: "answer", read: () => answer.value };
  if (trace.expressions.length > 0) return trace.expressions[0];
  const last = trace.steps.findLast(({ id }) => id in trace.variables);
  const variable = last && attempt(trace.variables[last.id]);
  return variable ? { kind: "variable", read: () => variable.value } : null;
}
