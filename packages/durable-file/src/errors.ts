import { codeOf, fault, messageOf } from "@handrail/basics";

/** Adds the path, which errors on an open file lack, and keeps the system's code. */
export function writeFault(path: string, cause: unknown): Error {
  return fault(codeOf(cause) ?? "EIO", `Could not write ${path}: ${messageOf(cause)}`, cause);
}
