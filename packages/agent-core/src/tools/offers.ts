import { z } from "zod";
import type { ToolOffer } from "../model/ask.js";
import type { Tool } from "./tool.js";

/** The tools as the model is shown them. */
export function offersOf(tools: readonly Tool[]): ToolOffer[] {
  return tools.map(({ name, description, schema }) => {
    const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
    return { name, description, parameters };
  });
}
