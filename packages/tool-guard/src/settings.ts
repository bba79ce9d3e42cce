import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { checkPath, demand } from "@handrail/basics";
import type { GitCommitGuard } from "@handrail/commit-guard";
import type { Advice, ProtectedRoot, ToolCall, ToolGuardOptions } from "./types.js";

/** A guard's options, checked and complete. */
export interface Settings {
  cwd: string;
  id: string;
  protectedRoots: ProtectedRoot[];
  recordOnly: boolean;
  inRun: boolean | undefined;
  advice: Required<Advice>;
  env: NodeJS.ProcessEnv | undefined;
  /** The workspace's record. A hook around a command that only reads never loads it. */
  commitGuard(): Promise<GitCommitGuard>;
}

/** Refusals name the `handrail` command, unless the caller has names of its own. */
export const DEFAULT_ADVICE: Required<Advice> = {
  commit: "`handrail commit -m MESSAGE`",
  commitEverything: "`handrail commit --everything -m MESSAGE`",
  undo: "`handrail undo`",
  claim: "`handrail claim PATH`",
};

function checkId(name: string, id: unknown): void {
  demand(typeof id === "string" && id !== "", name, "a string that is not empty", id);
}

/** Checks the options, and fills in the defaults. */
export function readSettings(options: ToolGuardOptions): Settings {
  checkPath("cwd", options?.cwd);
  const { commitGuard, protectedRoots = [], advice = {} } = options;
  const id = commitGuard?.id ?? options.id ?? randomUUID();
  checkId("id", id);
  demand(Array.isArray(protectedRoots), "protectedRoots", "an array of paths", protectedRoots);
  const roots = protectedRoots.map((root) => (typeof root === "string" ? { path: root } : root));
  for (const root of roots) checkPath("Each of protectedRoots", root?.path);
  const cwd = resolve(options.cwd);
  let guard = commitGuard;
  return {
    cwd,
    id,
    protectedRoots: roots.map((root) => ({ ...root, path: resolve(root.path) })),
    recordOnly: options.recordOnly ?? false,
    inRun: options.inRun,
    advice: { ...DEFAULT_ADVICE, ...Object.fromEntries(Object.entries(advice).filter(([, text]) => text)) },
    env: options.env,
    async commitGuard() {
      const { GitCommitGuard } = await import("@handrail/commit-guard");
      guard ??= new GitCommitGuard(cwd, { id });
      return guard;
    },
  };
}

/** Throws unless a call is well formed. */
export function checkCall(call: ToolCall, needsId = false): void {
  demand(typeof call === "object" && call !== null, "call", "an object", call);
  const { command, cwd, paths } = call;
  if (needsId) checkId("call.id", call.id);
  // A key that is there but undefined is most likely a misspelt argument, and must not pass for a call with neither.
  if ("command" in call && paths === undefined)
    demand(typeof command === "string", "call.command", "a string", command);
  if (cwd !== undefined) checkPath("call.cwd", cwd);
  if (paths === undefined) return;
  demand(command === undefined, "call", "either a command or paths", call);
  demand(Array.isArray(paths), "call.paths", "an array of paths", paths);
  for (const path of paths) checkPath("Each of call.paths", path);
}
