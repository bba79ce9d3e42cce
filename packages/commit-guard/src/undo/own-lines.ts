import { type FileState, splitLines } from "@handrail/worktree-merge";
import type { Version } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import { loadStates } from "./states.js";

/** The paths whose `version` cannot be read, or has a line that none of the `others` has. */
export async function withOwnLines(
  ledger: Ledger,
  files: { path: string; version: Version; others: Version[] }[],
): Promise<string[]> {
  const stateOf = await loadStates(
    ledger,
    files.flatMap(({ path, version, others }) =>
      [version, ...others].map((each) => ({ path, version: each })),
    ),
  );
  const paths: string[] = [];
  for (const { path, version, others } of files) {
    const [state, ...rest] = await Promise.all([version, ...others].map((each) => stateOf(path, each)));
    const elsewhere = new Set(rest.flatMap(textsIn));
    if (!state || textsIn(state).some((text) => !elsewhere.has(text))) paths.push(path);
  }
  return paths;
}

function textsIn(state: FileState | undefined): string[] {
  if (!state || state.kind === "absent") return [];
  return splitLines(state.kind === "file" ? state.content : state.target).map((line) =>
    line.replace(/\r?\n$/, ""),
  );
}
