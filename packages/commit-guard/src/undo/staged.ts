import { type FileState, splitLines } from "@handrail/worktree-merge";
import type { Ledger } from "../state/ledger.js";
import type { Edit } from "../state/record.js";
import { loadStates } from "./states.js";

/** The files of which these edits dropped staged lines that were neither in HEAD nor on disk. Undo writes no index. */
export async function findLostStaged(
  ledger: Ledger,
  edits: Pick<Edit, "path" | "before" | "unstaged">[],
): Promise<string[]> {
  const dropped = edits.flatMap(({ path, before, unstaged }) =>
    unstaged ? { path, versions: [unstaged.version, unstaged.base, before] } : [],
  );
  const stateOf = await loadStates(
    ledger,
    dropped.flatMap(({ path, versions }) => versions.map((version) => ({ path, version }))),
  );
  const lost: string[] = [];
  for (const { path, versions } of dropped) {
    const [staged, ...others] = await Promise.all(versions.map((version) => stateOf(path, version)));
    const kept = new Set(others.flatMap(textsIn));
    if (!staged || textsIn(staged).some((text) => !kept.has(text))) lost.push(path);
  }
  return lost;
}

function textsIn(state: FileState | undefined): string[] {
  if (!state || state.kind === "absent") return [];
  return splitLines(state.kind === "file" ? state.content : state.target).map((line) =>
    line.replace(/\r?\n$/, ""),
  );
}
