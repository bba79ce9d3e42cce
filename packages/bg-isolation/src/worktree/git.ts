import { devNull } from "node:os";
import { basename, join } from "node:path";
import { withLock } from "@handrail/durable-file";
import {
  decodePath,
  type GitRunner,
  type RunGit,
  type RunOptions,
  SpawnGitRunner,
  type StatusReport,
} from "@handrail/git-runner";
import type { Worktree } from "../journal/events.js";

const TIMEOUT_MS = 10 * 60_000;
const MAX_OUTPUT_BYTES = 2 ** 30;

/** Nothing that the repository has set up may refuse, delay or outlive our bookkeeping. */
const SETTINGS = {
  "core.hooksPath": devNull,
  "core.fsmonitor": "false",
  "core.ignoreStat": "false",
  "core.splitIndex": "false",
  "core.safecrlf": "false",
  // HEAD's reflog is how the commits that a run walks away from are found.
  "core.logAllRefUpdates": "true",
  "core.fsync": "loose-object,reference",
  "core.fsyncMethod": "batch",
  "core.filesRefLockTimeout": "10000",
  "core.packedRefsTimeout": "10000",
  "submodule.recurse": "false",
  "checkout.workers": "0",
  "i18n.commitEncoding": "UTF-8",
  "i18n.logOutputEncoding": "UTF-8",
  "log.showSignature": "false",
};

/** Our settings, numbered after those that the environment already gives git. */
function settingsEnv(more: Record<string, string> = {}): NodeJS.ProcessEnv {
  const settings = Object.entries({ ...SETTINGS, ...more });
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
}

/** Git with our settings, in one folder. */
export class Git {
  readonly #runner: GitRunner;
  readonly #env: NodeJS.ProcessEnv;
  readonly #signal: AbortSignal | undefined;

  /** `signal` stops every call but {@link update}. */
  constructor(cwd: string, env: NodeJS.ProcessEnv = {}, signal?: AbortSignal) {
    this.#signal = signal;
    this.#runner = new SpawnGitRunner(cwd, { timeoutMs: TIMEOUT_MS });
    this.#env = { ...settingsEnv(), ...env };
  }

  /** What git prints. */
  readonly bytes: RunGit = async (args, options = {}) => {
    const env = { ...this.#env, ...options.env };
    const defaults = { maxOutputBytes: MAX_OUTPUT_BYTES, signal: this.#signal };
    return (await this.#runner.run(args, { ...defaults, ...options, env, encoding: "buffer" })).stdout;
  };

  /** The paths that a command prints under `-z`. */
  async paths(args: string[], options?: RunOptions): Promise<string[]> {
    return decodePath(await this.bytes(args, options))
      .split("\0")
      .filter(Boolean);
  }

  /** The lines that git prints. */
  async lines(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\n").filter(Boolean);
  }

  /** Where a ref has pointed and why, the newest first. Empty if the ref or its reflog is missing. */
  async reflog(ref: string): Promise<{ id: string; message: string }[]> {
    const lines = await this.lines([
      "log",
      "--walk-reflogs",
      "--format=%H %gs",
      "--ignore-missing",
      ref,
      "--",
    ]);
    return lines.map((line) => ({ id: line.split(" ")[0] ?? "", message: line.replace(/^\w+ ?/, "") }));
  }

  /** What git prints, trimmed. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trim();
  }

  /** Runs a command that takes one of git's locks, and so must finish even if we are killed. */
  async update(args: string[], input?: string | Buffer): Promise<void> {
    await this.bytes(args, { input, onParentDeath: "finish", signal: undefined });
  }

  /** What differs from HEAD. */
  status(options: { ignored?: boolean } = {}): Promise<StatusReport> {
    return this.#runner.statusReport({ ...options, env: this.#env, signal: this.#signal });
  }
}

/** Git in the run's worktree. Its folders are named outright, since a run can delete or replace its `.git` file. */
export function inWorktree(worktree: Worktree, signal?: AbortSignal): Git {
  return new Git(worktree.path, foldersOf(worktree), signal);
}

/** As {@link inWorktree}, and told how to treat case. The repository's own setting is about the checkout's disk. */
export function withCase(worktree: Worktree, ignoresCase: boolean): Git {
  const settings = settingsEnv({ "core.ignoreCase": String(ignoresCase) });
  return new Git(worktree.path, { ...foldersOf(worktree), ...settings });
}

function foldersOf(worktree: Worktree): NodeJS.ProcessEnv {
  return { GIT_DIR: adminDir(worktree), GIT_WORK_TREE: worktree.path };
}

/** Git in the repository, for objects and refs. It works even when the checkout that started the run is gone. */
export function inRepository({ commonDir }: Worktree, signal?: AbortSignal): Git {
  return new Git(commonDir, { GIT_DIR: commonDir }, signal);
}

/** Where git keeps the worktree's HEAD and index. */
export function adminDir({ commonDir, path }: Worktree): string {
  return join(commonDir, "worktrees", basename(path));
}

/** The path of the lock that {@link withWorktreeList} takes. */
export function worktreeListLock({ commonDir }: Worktree): string {
  return join(commonDir, "handrail-worktrees");
}

/** Git reads the list of worktrees without a lock, and dies on an entry that another process has half written. */
export function withWorktreeList<T>(worktree: Worktree, action: () => Promise<T>): Promise<T> {
  return withLock(worktreeListLock(worktree), action, { timeoutMs: TIMEOUT_MS });
}
