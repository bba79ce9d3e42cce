import { checkCallback, demand } from "@handrail/basics";
import type { ToolGuard } from "./tool-guard.js";
import type { Refusal, ToolCall } from "./types.js";

/** What a guarded tool throws in place of running. The AI SDK hands its message to the model. */
export class ToolRefusedError extends Error {
  override readonly name = "ToolRefusedError";
  readonly code = "REFUSED";

  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

/** For each tool that changes something: the call that its input stands for. */
export type Descriptions<Tools> = {
  [Name in keyof Tools]?: Tools[Name] extends { execute?: (input: infer Input, ...rest: never[]) => unknown }
    ? (input: Input) => ToolCall
    : never;
};

type Execute = (input: unknown, options?: { abortSignal?: AbortSignal }) => unknown;

/** A tool that streams is still at work until its last value, which is its result. */
async function finalValue(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (const value of result as AsyncIterable<unknown>) last = value;
  return last;
}

/** A tool's result with what the model must be told, in as nearly the same shape as can be. */
function withNotices(value: unknown, notices: string[]): unknown {
  if (typeof value === "string") return [value, ...notices].join("\n");
  return typeof value === "object" && !Array.isArray(value) ? { ...value, notices } : { value, notices };
}

function guarded(execute: Execute, guard: ToolGuard, describe: (input: unknown) => ToolCall): Execute {
  return async (input, options) => {
    const action = (): Promise<unknown> => finalValue(execute(input, options));
    const result = await guard.run(describe(input), action, { signal: options?.abortSignal });
    if (result.status === "refused") throw new ToolRefusedError(result);
    return result.notices.length > 0 ? withNotices(result.value, result.notices) : result.value;
  };
}

/** The same tools of the AI SDK, with those in `describe` run through the guard. The others are left as they are. */
export function guardTools<Tools extends Record<string, object>>(
  tools: Tools,
  guard: ToolGuard,
  describe: Descriptions<Tools>,
): Tools {
  demand(typeof tools === "object" && tools !== null, "tools", "an object", tools);
  demand(typeof guard?.run === "function", "guard", "a ToolGuard", guard);
  demand(typeof describe === "object" && describe !== null, "describe", "an object", describe);
  const replaced = Object.entries(describe).map(([name, toCall]) => {
    const tool: { execute?: Execute } | undefined = tools[name];
    demand(typeof tool?.execute === "function", `tools.${name}`, "a tool with an execute function", tool);
    checkCallback(`describe.${name}`, toCall ?? null);
    return [
      name,
      { ...tool, execute: guarded(tool.execute.bind(tool), guard, toCall as (input: unknown) => ToolCall) },
    ];
  });
  return { ...tools, ...Object.fromEntries(replaced) };
}
