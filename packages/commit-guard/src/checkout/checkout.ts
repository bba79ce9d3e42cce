import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { type GitRunner, type RunOptions, SpawnGitRunner } from "@handrail/git-runner";
import type { CallOptions, GuardOptions } from "../options.js";
import { type Location, locate } from "./locate.js";
import { fromCaller, pathOf, resolveLinks } from "./paths.js";

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_MAX_FILE_BYTES = 8 * 1024 * 1024;

/** What one call of a guard works with. */
export interface Checkout extends Location {
  /** The id of the guard's record. */
  id: string;
  /** The workspace's path from the root. */
  prefix: string;
  /** The folder that holds this checkout's records, open steps and snapshots. */
  state: string;
  leaveOut: string[];
  maxFileBytes: number;
  git: GitRunner;
  signal: AbortSignal | undefined;
  timeoutMs: number;
}

/** Finds the checkout around a workspace, if there is one. Runs no git. */
export async function openCheckout(
  workspace: string,
  guard: GuardOptions & { id: string },
  { signal, timeoutMs = DEFAULT_TIMEOUT_MS }: CallOptions,
): Promise<Checkout | undefined> {
  const location = await locate(workspace);
  if (!location) return undefined;
  const state = await stateFolder(location, guard.stateDir);
  const leaveOut = await Promise.all(
    [state, ...(guard.leaveOut ?? [])].map((name) => fromCaller(location, name)),
  );
  return {
    ...location,
    id: guard.id,
    prefix: pathOf(location.root, location.workspace) ?? ".",
    state,
    leaveOut: leaveOut.filter((path) => path !== undefined),
    maxFileBytes: guard.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES,
    git: new SpawnGitRunner(location.root, { timeoutMs }),
    signal,
    timeoutMs,
  };
}

/** The checkout without the caller's signal and deadline, for work that must not be left half done. */
export function unhurried(checkout: Checkout): Checkout {
  const timeoutMs = Math.max(checkout.timeoutMs, DEFAULT_TIMEOUT_MS);
  return { ...checkout, signal: undefined, timeoutMs, git: new SpawnGitRunner(checkout.root, { timeoutMs }) };
}

/** Several checkouts may share a `stateDir`, so each gets a folder there, named for its own. */
async function stateFolder({ gitDir }: Location, stateDir: string | undefined): Promise<string> {
  const usual = join(gitDir, "handrail");
  const chosen = stateDir === undefined ? usual : await resolveLinks(resolve(stateDir));
  return join(chosen, chosen === usual ? "commit-guard" : `commit-guard-${digest(gitDir)}`);
}

/** A short name, safe in any file system, for any text. */
export function digest(text: string): string {
  return createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 24);
}

/** Runs git at the checkout's root and returns what it printed. */
export async function runGit(checkout: Checkout, args: string[], options: RunOptions = {}): Promise<Buffer> {
  return (await checkout.git.run(args, { signal: checkout.signal, ...options, encoding: "buffer" })).stdout;
}

/** Runs git for a one-line answer. */
export async function askGit(checkout: Checkout, args: string[], options?: RunOptions): Promise<string> {
  return (await runGit(checkout, args, options)).toString().replace(/\n$/, "");
}
