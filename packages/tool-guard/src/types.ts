import type { GitCommitGuard } from "@handrail/commit-guard";

/** How refusals name the ways on. Each is a phrase that fits after "use". */
export interface Advice {
  /** Default: "`handrail commit -m MESSAGE`". */
  commit?: string;
  /** Default: "`handrail commit --everything -m MESSAGE`". */
  commitEverything?: string;
  /** Default: "`handrail undo`". */
  undo?: string;
  /** Default: "`handrail claim PATH`". */
  claim?: string;
}

/** A checkout whose files git must not rewrite at all. */
export interface ProtectedRoot {
  path: string;
  /** The owner's setting that lifts the protection, such as `--allow-self-update`. A refusal names it. */
  setting?: string;
}

/** Where an agent works, and what it must leave alone. */
export interface ToolGuardOptions {
  /** The workspace, whose changes are recorded. Outside a checkout nothing is, and refusals still apply. */
  cwd: string;
  /** Names the agent's record. `before` and `after` in different processes need the same. Default: a random one. */
  id?: string;
  /** Your own guard for `cwd`, if it needs options. Its id is used. */
  commitGuard?: GitCommitGuard;
  /** Checkouts whose files git must not rewrite at all, whoever's work they hold. */
  protectedRoots?: readonly (string | ProtectedRoot)[];
  /** Refuses nothing. */
  recordOnly?: boolean;
  /**
   * `cwd` is a background run's worktree, which shares the person's stash. Default: if it is a linked worktree in
   * Handrail's state folder, or `handrail bg` started the agent in it.
   */
  inRun?: boolean;
  advice?: Advice;
  /** The environment of the agent's shell. Default: ours. */
  env?: NodeJS.ProcessEnv;
}

/** One tool call: a shell command, or a change of some files. With neither, it owns all that changes. */
export interface ToolCall {
  /** Pairs `before` with `after`. */
  id?: string;
  command?: string;
  /** The command is the project's own test command, so it is a check even if its programs are not known. */
  check?: boolean;
  /** Where the command starts, which may lie outside the workspace. Default: the workspace. */
  cwd?: string;
  /** Absolute, or relative to the workspace. Those outside it are not recorded. */
  paths?: readonly string[];
}

/** Bounds the guard's own waiting and git calls, never the tool. */
export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Options of `check`. */
export interface CheckOptions extends CallOptions {
  /** The `paths` of a "discard" refusal, once the person has agreed. With more at stake by now, it is refused again. */
  discard?: readonly string[];
}

/** Options of `before`. */
export interface BeforeOptions extends CheckOptions {
  /** The next turn does not give the step up, as for a sub-agent in the background. */
  outlivesTurn?: boolean;
}

/** Options of `run`. */
export interface RunOptions extends CheckOptions {
  /** Gets the report, also when the action throws. */
  onFinished?: (report: Report) => void;
  /** The agent's commands that run on in the background, such as a dev server, whose output files are not this step's. */
  alongside?: readonly string[];
  /** Called when the step has to wait for another, with whose it is. */
  onWait?: (holder: { id: string; doing: string; since: number }) => void;
}

/** What a host knows of a tool call that has ended. */
export interface AfterOptions extends CallOptions {
  /** How long ago the tool really started. What changed earlier is the person's. */
  durationMs?: number;
  /** By path: what a file held just before the tool wrote it, or null for no file. */
  former?: Readonly<Record<string, string | null>>;
  /** A permission prompt fell inside the call, and neither of the above tells when it ended. */
  asked?: boolean;
  /** The tool failed. */
  failed?: boolean;
}

/** A call that must not run. */
export interface Refusal {
  status: "refused";
  /** Only "discard" can be lifted. It is given only if undo can bring the files back. */
  reason: "protected" | "commit" | "discard" | "irreversible" | "stash";
  /** For the model: what is at stake, and the nearest thing that works. Its first sentence stands alone. */
  message: string;
  /** The files at stake: relative to the workspace, or absolute if they lie outside it. */
  paths: string[];
}

/** Whether a call may run. */
export type Decision = { status: "allowed" } | Refusal;

/** What a call did. */
export interface Report {
  /** The paths that it changed, relative to the workspace. */
  changed: string[];
  /** What both the person and the model must be told, such as that `.git` is gone. */
  notices: string[];
}

/** How `run` ended. */
export type RunResult<Value> = ({ status: "done"; value: Value } & Report) | Refusal;
