import { joinPath } from "../disk/paths.js";
import type { Expander } from "../expand/expander.js";
import { matches } from "../expand/patterns.js";
import type { Scope } from "../model/scope.js";
import { negate, type State, type Status } from "../model/state.js";
import { FAILURE, isExact, UNKNOWN } from "../model/text.js";
import type { Syntax } from "./parse.js";

const COMPARISONS = new Map<string, (a: number, b: number) => boolean>([
  ["-eq", (a, b) => a === b],
  ["-ne", (a, b) => a !== b],
  ["-lt", (a, b) => a < b],
  ["-le", (a, b) => a <= b],
  ["-gt", (a, b) => a > b],
  ["-ge", (a, b) => a >= b],
]);

function statusOf(holds: boolean | undefined): Status {
  if (holds === undefined) return "either";
  return holds ? "ok" : "failed";
}

async function testUnary(operator: string, operand: string, state: State, scope: Scope): Promise<Status> {
  if (operator === "-n" || operator === "-z") {
    if (operand !== "" && operand.replaceAll(UNKNOWN, "") === "") return "either";
    return statusOf((operand === "") === (operator === "-z"));
  }
  const path = joinPath(state.cwd, operand);
  if (!/^-[defrswx]$/.test(operator) || path.includes(UNKNOWN)) return "either";
  const { kind, doubtful } = (await scope.disk.find(operand === "" ? "" : path)).entry;
  if (doubtful) return "either";
  if (kind === "absent") return scope.disk.uncertain ? "either" : "failed";
  if (operator === "-d" || operator === "-f")
    return statusOf(kind === (operator === "-d" ? "folder" : "file"));
  return operator === "-e" ? "ok" : "either";
}

function testBinary(left: string, operator: string, right: string): Status {
  if (left === FAILURE && right === "0") return testBinary("1", operator, right);
  if (!isExact(left + right)) return "either";
  if (/^(==?|!=)$/.test(operator)) return statusOf((left === right) !== (operator === "!="));
  const numeric = /^-?\d+$/.test(left) && /^-?\d+$/.test(right);
  return statusOf(numeric ? COMPARISONS.get(operator)?.(Number(left), Number(right)) : undefined);
}

/** The status of `test` with these arguments. */
export async function evaluateArguments(
  args: readonly string[],
  state: State,
  scope: Scope,
): Promise<Status> {
  const [first = "", second = "", third = ""] = args;
  if (args.length > 4) return "either";
  if (args.length <= 1) return testUnary("-n", first, state, scope);
  if (first === "!") return negate(await evaluateArguments(args.slice(1), state, scope));
  if (args.length === 2) return testUnary(first, second, state, scope);
  return args.length === 3 ? testBinary(first, second, third) : "either";
}

/** The status of `[[ … ]]`. */
export async function evaluateTest(node: Syntax.TestExpression, expander: Expander): Promise<Status> {
  switch (node.type) {
    case "TestGroup":
      return evaluateTest(node.expression, expander);
    case "TestNot": {
      const status = await evaluateTest(node.operand, expander);
      return node.negations.length % 2 === 1 ? negate(status) : status;
    }
    case "TestUnary":
      return testUnary(node.operator, await expander.text(node.operand), expander.state, expander.scope);
    case "TestBinary": {
      const left = await expander.text(node.left);
      if (!/^(==?|!=)$/.test(node.operator))
        return testBinary(left, node.operator, await expander.text(node.right));
      const status = statusOf(matches(await expander.pattern(node.right), left));
      return node.operator === "!=" ? negate(status) : status;
    }
    case "TestLogical": {
      const decisive = node.operator === "&&" ? "failed" : "ok";
      let status = negate(decisive);
      for (const operand of node.operands) {
        const next = await evaluateTest(operand, expander);
        if (next === decisive) return decisive;
        if (next === "either") status = next;
      }
      return status;
    }
  }
}
