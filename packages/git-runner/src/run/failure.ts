import { stat } from "node:fs/promises";
import { hasCode } from "@handrail/basics";
import type { RunResult } from "@handrail/process-tree";
import type { Call } from "../call.js";
import { GitError, type GitErrorCode } from "../git-error.js";
import { splitAtVerb } from "./arguments.js";

/**
 * git gives most failures exit code 128, so only their text tells them apart. `exitCodes` keeps out the same
 * text from a hook that ran git somewhere else: a rejected commit or push exits with 1.
 */
const KNOWN_FAILURES: { code: GitErrorCode; text: RegExp; exitCodes?: number[]; advice: string }[] = [
  {
    code: "DUBIOUS_OWNERSHIP",
    text: /^fatal: (detected dubious ownership|unsafe repository)/m,
    exitCodes: [128],
    advice: "Follow git's advice only if you trust the folder's owner.",
  },
  {
    code: "NOT_A_REPOSITORY",
    text: /^(fatal|warning): (not a git repository|this operation must be run in a work tree)/im,
    exitCodes: [128, 129],
    advice: "Run it inside a checkout, or make one with `git init`.",
  },
  {
    code: "LOCK_HELD",
    text: /^(fatal|error): .*(Unable to create '[^\0]*\.lock'|could not lock config file .*): File exists/m,
    advice: "The lock was left in place. Try again when the other git process has ended.",
  },
];

const MAX_QUOTED_CHARACTERS = 4000;

/** The error for a git that ended by itself, with a code that the caller did not allow. */
export function exitFailure(call: Call, result: RunResult<"buffer">): GitError {
  const { exitCode, signal } = result;
  const [stdout, stderr] = [result.stdout.toString(), result.stderr.toString()];
  const known = KNOWN_FAILURES.find(
    ({ text, exitCodes }) => text.test(stderr) && (exitCodes?.some((code) => code === exitCode) ?? true),
  );
  const lines = [
    `${describe(call)} ${signal ? `was ended by ${signal}` : `failed with exit code ${exitCode}`}.`,
    (stderr.trim() || stdout.trim()).slice(-MAX_QUOTED_CHARACTERS),
    known?.advice,
  ];
  const details = { args: call.args, exitCode, stdout, stderr };
  return new GitError(known?.code ?? "FAILED", lines.filter(Boolean).join("\n"), details);
}

/** The error for a git that we ended. */
export function stoppedFailure(call: Call, code: "TIMEOUT" | "ABORTED" | "OUTPUT_TOO_LARGE"): GitError {
  const reason = {
    TIMEOUT: `was ended after ${call.timeoutMs} ms. Look for a slow hook, or raise timeoutMs.`,
    ABORTED: "was aborted.",
    OUTPUT_TOO_LARGE: `printed more than ${call.maxOutputBytes} bytes. Ask for less, or raise maxOutputBytes.`,
  }[code];
  const cause: unknown = code === "ABORTED" ? call.signal?.reason : undefined;
  return new GitError(code, `${describe(call)} ${reason}`, { args: call.args, cause });
}

/** The error for a git that did not start. The system says ENOENT for a missing folder as for a missing git. */
export async function spawnFailure(call: Call, cause: NodeJS.ErrnoException | undefined): Promise<GitError> {
  const failure = (code: GitErrorCode, reason: string): GitError =>
    new GitError(code, `${describe(call)} could not start: ${reason}.`, { args: call.args, cause });
  if (await isNoFolder(call.cwd)) return failure("NOT_A_REPOSITORY", "there is no such folder");
  if (cause?.code === "ENOENT") return failure("GIT_MISSING", "git is not on PATH. Install it, or mend PATH");
  return failure("FAILED", cause?.message ?? "the system gave no reason");
}

function isNoFolder(path: string): Promise<boolean> {
  return stat(path).then(
    (stats) => !stats.isDirectory(),
    (error: unknown) => hasCode(error, "ENOENT", "ENOTDIR"),
  );
}

function describe({ args, cwd }: Call): string {
  return `${`git ${splitAtVerb(args).verb}`.trim()} in ${cwd}`;
}
