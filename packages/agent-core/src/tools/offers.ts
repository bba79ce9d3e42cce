import { z } from "zod";
import type { ToolOffer } from "../model/ask.js";
import type { Tool } from "./tool.js";

/** Converting a schema is slow, and every turn offers the same ones. */
const converted = new WeakMap<Tool["schema"], ToolOffer["parameters"]>();

/** The tools as the model is shown them. */
export function offersOf(tools: readonly Tool[]): ToolOffer[] {
  return tools.map(({ name, description, schema }) => ({
    name,
    description,
    parameters: converted.get(schema) ?? convert(schema),
  }));
}

function convert(schema: Tool["schema"]): ToolOffer["parameters"] {
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  converted.set(schema, parameters);
  return parameters;
}
