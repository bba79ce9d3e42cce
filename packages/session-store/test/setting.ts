import { join } from "node:path";
import { type RunningProgram, startProgram, tmpWorkspace } from "@handrail/testkit";
import { encodeSessionId, FileSnapshotStore, type FileSnapshotStoreOptions } from "../src/index.js";

const DIST = new URL("../dist/index.js", import.meta.url).href;

/** A store, the warnings it has given, and the path of a session's file. */
interface Setting {
  store: FileSnapshotStore;
  warnings: string[];
  fileOf(id: string): string;
}

/** Makes a store, by default in a new folder outside any repository. */
export function newStore(
  root: string = join(tmpWorkspace(), "state"),
  autoGitignore?: FileSnapshotStoreOptions["autoGitignore"],
): Setting {
  const warnings: string[] = [];
  const store = new FileSnapshotStore(root, { autoGitignore, onWarning: (text) => warnings.push(text) });
  return { store, warnings, fileOf: (id) => join(store.sessionsDir, `${encodeSessionId(id)}.jsonl`) };
}

/** Runs `code` in a new process, with the built package as `api` and a `store` on `root`. `shell` runs first. */
export function startScript(root: string, code: string, shell = ":"): RunningProgram {
  const source = `import * as api from "${DIST}";
    const store = new api.FileSnapshotStore(${JSON.stringify(root)}, { onWarning: console.error });
    ${code}`;
  const node = [process.execPath, "--input-type=module", "-e", source];
  return startProgram("sh", ["-c", `${shell}; exec "$@"`, "sh", ...node]);
}

/** `count` different messages of about 2 KB. */
export function conversation(count: number): { content: string }[] {
  return Array.from({ length: count }, (_, index) => ({ content: `message ${index} ${"x".repeat(2000)}` }));
}
