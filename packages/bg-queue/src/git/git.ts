import { devNull } from "node:os";
import { fault, messageOf } from "@handrail/basics";
import { GitError, type RunOptions, SpawnGitRunner } from "@handrail/git-runner";
import { withoutPassword } from "../secrets.js";

/** Runs git in one folder, and gives what it printed, trimmed. */
export type Git = (args: string[], options?: RunOptions) => Promise<string>;

const TIMEOUT_MS = 10 * 60_000;

/** A `pre-push` hook that runs the tests is meant for the person's own pushes, and nothing may outlive a call. */
const SETTINGS = Object.entries({
  "core.hooksPath": devNull,
  "core.fsmonitor": "false",
  "core.logAllRefUpdates": "true",
  "gc.autoDetach": "false",
  "maintenance.autoDetach": "false",
  "submodule.recurse": "false",
  "i18n.commitEncoding": "UTF-8",
}).flatMap(([key, value]) => ["-c", `${key}=${value}`]);

/** Git with our settings. Its errors hold no credentials of a remote. */
export function gitIn(cwd: string, env: NodeJS.ProcessEnv): Git {
  const runner = new SpawnGitRunner(cwd, { env, timeoutMs: TIMEOUT_MS });
  return async (args, options) => {
    try {
      return (await runner.run([...SETTINGS, ...args], { ...options, encoding: "utf8" })).stdout.trimEnd();
    } catch (error) {
      options?.signal?.throwIfAborted();
      const said = error instanceof GitError ? error.stderr.trim() : "";
      throw fault("GIT_FAILED", withoutPassword(said || messageOf(error)));
    }
  };
}
