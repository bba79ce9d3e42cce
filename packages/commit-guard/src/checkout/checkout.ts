import { createHash } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type CheckoutFolders, findCheckout, readSpelling, realPath, unlessMissing } from "@handrail/basics";
import { type GitRunner, type RunGit, type RunOptions, SpawnGitRunner } from "@handrail/git-runner";
import type { CallOptions, GuardOptions } from "../options.js";
import { fromCaller, type Place, pathIn } from "./paths.js";

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_MAX_FILE_BYTES = 8 * 1024 * 1024;
const DEFAULT_KEEP_DAYS = 30;

/** What one call of a guard works with. */
export interface Checkout extends CheckoutFolders, Place, Pick<CallOptions, "signal" | "onWait"> {
  /** The agent's id. */
  id: string;
  /** The workspace's path from the root. */
  prefix: string;
  /** The folder that holds this checkout's log and contents. */
  state: string;
  leaveOut: string[];
  maxFileBytes: number;
  keepDays: number;
  timeoutMs: number;
  /** Made on demand, so that a hook or a save that runs no git loads none of git-runner. */
  runner(): GitRunner;
  /** Runs git at the root. */
  git: RunGit;
}

/** Finds the checkout around a workspace, if there is one. Runs no git. */
export async function openCheckout(
  folder: string,
  guard: GuardOptions & { id: string },
  { signal, onWait, timeoutMs = DEFAULT_TIMEOUT_MS }: CallOptions,
): Promise<Checkout | undefined> {
  const workspace = await unlessMissing(realpath(folder));
  const folders = workspace && (await findCheckout(workspace));
  if (!folders) return undefined;
  const [state, spelling] = await Promise.all([stateFolder(folders, guard.stateDir), readSpelling(folders)]);
  const place = { ...folders, workspace, spelling };
  const leaveOut = await Promise.all(
    [state, ...(guard.leaveOut ?? [])].map((name) => fromCaller(place, name)),
  );
  return {
    ...place,
    ...gitOf(folders.root, timeoutMs, signal),
    id: guard.id,
    prefix: (await pathIn(place, workspace)) ?? ".",
    state,
    leaveOut: leaveOut.filter((path) => path !== undefined),
    maxFileBytes: guard.maxFileBytes ?? DEFAULT_MAX_FILE_BYTES,
    keepDays: guard.keepDays ?? DEFAULT_KEEP_DAYS,
    onWait,
  };
}

/** The top of the checkout that holds a folder, or null if there is none. Runs no git. */
export async function findCheckoutRoot(folder: string): Promise<string | null> {
  const real = await unlessMissing(realpath(folder));
  return (real && (await findCheckout(real))?.root) ?? null;
}

/** The checkout without the caller's signal and deadline, for work that must not be left half done. */
export function unhurried(checkout: Checkout): Checkout {
  return {
    ...checkout,
    ...gitOf(checkout.root, Math.max(checkout.timeoutMs, DEFAULT_TIMEOUT_MS), undefined),
  };
}

function gitOf(
  root: string,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Pick<Checkout, "runner" | "git" | "timeoutMs" | "signal"> {
  const runner = (): GitRunner => new SpawnGitRunner(root, { timeoutMs });
  const git: RunGit = async (args, options) =>
    (await runner().run(args, { signal, ...options, encoding: "buffer" })).stdout;
  return { runner, git, timeoutMs, signal };
}

/** Several checkouts may share a `stateDir`, so each gets a folder there, named for its own. */
async function stateFolder({ gitDir }: CheckoutFolders, stateDir: string | undefined): Promise<string> {
  const usual = join(gitDir, "handrail");
  const chosen = stateDir === undefined ? usual : await realPath(resolve(stateDir));
  return join(chosen, chosen === usual ? "commit-guard" : `commit-guard-${digest(gitDir)}`);
}

/** A short name, safe in any file system, for any text. */
export function digest(text: string): string {
  return createHash("sha256").update(text, "utf16le").digest("hex").slice(0, 24);
}

/** Runs git for an answer in text, without its last line ending. */
export async function askGit({ git }: Checkout, args: string[], options?: RunOptions): Promise<string> {
  return (await git(args, options)).toString().replace(/\n$/, "");
}
