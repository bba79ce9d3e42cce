import { join, relative } from "node:path";
import { hasCode } from "@handrail/basics";
import type { CommitGuardError } from "@handrail/commit-guard";
import type { Desk } from "./desk.js";
import { typed } from "./wording/text.js";

/** Runs a command. If it names what the selection does not hold, the `RangeError` says what to type instead. */
export async function sayingWhatToType<T>(verb: string, desk: Desk, command: () => Promise<T>): Promise<T> {
  try {
    return await command();
  } catch (cause) {
    if (!hasCode(cause, "NOT_SELECTED")) throw cause;
    const error = cause as CommitGuardError;
    throw new RangeError(`${error.message}\n${adviceFor(verb, desk, error)}`, { cause });
  }
}

function adviceFor(verb: string, desk: Desk, { paths, turns }: CommitGuardError): string {
  const { prefix, workspace, cwd = workspace } = desk;
  if (paths.length === 0) return `${prefix}log --all lists the turns.`;
  if (turns.length === 0 || !["commit", "undo"].includes(verb))
    return `${prefix}status shows who changed which file.`;
  const taken = verb === "undo" ? [Math.max(...turns)] : turns;
  const names = paths.map((path) => typed(relative(cwd, join(workspace, path)) || ".", prefix));
  const words = [...taken.map((turn) => `--turn ${turn}`), ...names];
  return `To ${verb} that, type: ${prefix}${verb} ${words.join(" ")}${verb === "commit" ? " -m MESSAGE" : ""}`;
}
