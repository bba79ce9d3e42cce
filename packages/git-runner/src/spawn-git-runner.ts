import { resolve } from "node:path";
import { demand } from "@handrail/basics";
import type { Call, CallOptions, GitResult, RunOptions } from "./call.js";
import type { GitRunner } from "./git-runner.js";
import type { RunGit } from "./plumbing/git.js";
import type { StatusEntry, StatusReport } from "./read/porcelain.js";
import { type Repository, readRepository } from "./read/repository.js";
import { readStatus, type StatusOptions } from "./read/status.js";
import { checkArguments } from "./run/arguments.js";
import { gitEnvironment } from "./run/environment.js";
import { rewritesIndex, runOnIndexCopy } from "./run/index-copy.js";
import { spawnGit } from "./run/spawn.js";

/** Settings for every call of one runner. */
export interface SpawnGitRunnerOptions {
  /** The whole environment that git inherits, less `GIT_DIR` and its kin. Default: ours, at each call. */
  env?: NodeJS.ProcessEnv;
  /** The deadline of each call. Default: two minutes. */
  timeoutMs?: number;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const DEFAULT_MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs the `git` that is on PATH, without a shell. */
export class SpawnGitRunner implements GitRunner {
  /** The absolute folder that calls run in. */
  readonly cwd: string;
  readonly #options: SpawnGitRunnerOptions;
  readonly #bytes: RunGit = async (args, options) =>
    (await this.run(args, { ...options, encoding: "buffer" })).stdout;

  constructor(cwd: string, options: SpawnGitRunnerOptions = {}) {
    demand(typeof cwd === "string" && cwd !== "", "cwd", "the path of a folder", cwd);
    this.cwd = resolve(cwd);
    this.#options = options;
  }

  run(args: readonly string[], options: RunOptions & { encoding: "buffer" }): Promise<GitResult<Buffer>>;
  run(args: readonly string[], options?: RunOptions & { encoding?: "utf8" }): Promise<GitResult>;
  run(args: readonly string[], options?: RunOptions): Promise<GitResult<string | Buffer>>;
  async run(args: readonly string[], options: RunOptions = {}): Promise<GitResult<string | Buffer>> {
    checkArguments(args, options);
    const call: Call = {
      ...options,
      args,
      cwd: resolve(this.cwd, options.cwd ?? "."),
      env: gitEnvironment(this.#options.env ?? process.env, options.env),
      timeoutMs: options.timeoutMs ?? this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      maxOutputBytes: options.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES,
    };
    const result = await (rewritesIndex(call) ? runOnIndexCopy(call) : spawnGit(call));
    return options.encoding === "buffer" ? result : { ...result, stdout: result.stdout.toString() };
  }

  repo(options: CallOptions = {}): Promise<Repository | null> {
    return readRepository(this.#bytes, options);
  }

  async status(options: StatusOptions = {}): Promise<StatusEntry[]> {
    if (Array.isArray(options.paths) && options.paths.length === 0) return [];
    return (await this.statusReport(options)).entries;
  }

  statusReport(options: StatusOptions = {}): Promise<StatusReport> {
    return readStatus(this.#bytes, options);
  }
}

/** Whether `cwd` is inside a checkout. Throws if git cannot tell: it is missing, or distrusts the owner. */
export async function isGitRepo(cwd: string, options: CallOptions = {}): Promise<boolean> {
  return (await new SpawnGitRunner(cwd).repo(options)) !== null;
}
