import { demand } from "@handrail/basics";

/** Refuses an argument that is not a non-empty string. */
export function checkText(name: string, value: string): void {
  demand(typeof value === "string" && value !== "", name, "a non-empty string", value);
}
