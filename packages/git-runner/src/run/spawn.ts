import { runBare } from "@handrail/process-tree/bare";
import type { Call, GitResult } from "../call.js";
import { exitFailure, spawnFailure, stoppedFailure } from "./failure.js";

/** Runs git once, and returns its whole answer or throws a `GitError`. */
export async function spawnGit(call: Call): Promise<GitResult<Buffer>> {
  const overflow = new AbortController();
  const result = await runBare("git", ["--no-optional-locks", ...call.args], {
    cwd: call.cwd,
    env: call.env,
    input: call.input,
    timeoutMs: call.timeoutMs,
    signal: call.signal ? AbortSignal.any([call.signal, overflow.signal]) : overflow.signal,
    maxOutputBytes: call.maxOutputBytes,
    onTruncated: () => overflow.abort(),
    onParentDeath: call.onParentDeath,
    encoding: "buffer",
    // git starts gc, the credential cache and gpg-agent to outlive it.
    leftovers: "keep",
  });
  if (result.truncated) throw stoppedFailure(call, "OUTPUT_TOO_LARGE");
  if (result.status === "spawn-failed") throw await spawnFailure(call, result.error);
  if (result.status === "timeout") throw stoppedFailure(call, "TIMEOUT");
  if (result.status === "aborted") throw stoppedFailure(call, "ABORTED");
  const { exitCode, stdout } = result;
  if (exitCode === null || (exitCode !== 0 && !call.allowExitCodes?.includes(exitCode))) {
    throw exitFailure(call, result);
  }
  return { exitCode, stdout, stderr: result.stderr.toString() };
}
