import { z } from "zod";
import { oneLine } from "../wording.js";
import type { Tool } from "./tool.js";

/** A call as the model made it. Neither part is trusted. */
export interface ToolCall {
  name: string;
  input: unknown;
}

/** The tool that a call names, and its checked arguments. Throws what the model must know to call it properly. */
export function parseCall({ name, input }: ToolCall, tools: readonly Tool[]): { tool: Tool; args: unknown } {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    throw new Error(
      `There is no tool "${oneLine(name)}". The tools are ${tools.map(({ name }) => name).join(", ")}.`,
    );
  }
  if (typeof input === "string")
    throw new Error(`The arguments of ${name} are not a valid JSON object. Send them again.`);
  const parsed = tool.schema.safeParse(withoutNulls(input ?? {}));
  if (!parsed.success)
    throw new Error(`The arguments of ${name} are invalid.\n${z.prettifyError(parsed.error)}`);
  return { tool, args: parsed.data };
}

/** Many models send null for an argument that they mean to leave out. */
function withoutNulls(input: NonNullable<unknown>): unknown {
  if (typeof input !== "object" || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}
