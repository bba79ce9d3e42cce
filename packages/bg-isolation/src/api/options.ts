/** Where a run works: in a worktree of its own, or in the workspace itself. */
export type Isolation = "worktree" | "none";

/** What `execute` is told about its run. */
export interface RunContext<Meta = unknown> {
  runId: string;
  task: string;
  meta: Meta | undefined;
  /** The folder to work in. */
  cwd: string;
  /** The workspace that the run was started from. */
  parentCwd: string;
  /** For a run in a worktree, the top of the person's checkout, which the run should leave alone. */
  checkoutRoot?: string;
  isolation: Isolation;
  /** For a run in a worktree, the commit that the person had checked out. */
  baseCommit?: string;
  /** For a run in a worktree, the commit that it starts from: `baseCommit`, or a private one with edits above it. */
  startCommit?: string;
  /** The run's deadline, from the start of this attempt. */
  timeoutMs?: number;
  /** The run's set-up command. It has run already, unless the run works {@link Elsewhere}. */
  setup?: Setup;
  /** The person's uncommitted files and submodules that the worktree does not have as they do. */
  unseen?: string[];
  /** Ignored files and folders of the checkout that the worktree does not have, up to 50. */
  lacking?: string[];
  /** Whether `cwd` may hold the work of an earlier, interrupted attempt. */
  resumed: boolean;
  /** Aborts on cancel, at the deadline and on `close`. */
  signal: AbortSignal;
  /** Adds to the run's log. */
  log(output: string | Uint8Array): void;
  /** The runs that were started in this run's worktree and have not ended, with their hosts' process ids. */
  children(): Promise<{ runId: string; pid?: number }[]>;
}

/** Does a run's work. A string that it returns is the summary, and a throw fails the run. */
export type Execute<Meta = unknown> = ((context: RunContext<Meta>) => unknown) & { elsewhere?: Elsewhere };

/**
 * Marks an `execute` that only follows work on another machine. Its runs get a worktree, no set-up and no slot. It is
 * called even if the run is stopped first, and its answer stands unless it throws the signal's reason.
 */
export interface Elsewhere {
  /** Whether the worktree may start with the person's uncommitted edits. */
  sendsUncommitted: boolean;
  /** Hands the run over before `start` or `resume` resolves. A throw is that call's error, and a string is a notice. */
  send(context: RunContext): Promise<string | undefined>;
}

/** A command that readies a fresh worktree, such as `npm ci`. */
export interface Setup {
  /** A shell command, or a program and its arguments. */
  command: string | readonly string[];
  /** Default: 10 minutes. */
  timeoutMs?: number;
}

/** Settings that a host gives all its runs, and that one run or schedule can override. */
export interface RunSettings {
  /** The deadline, counted from when the run leaves the queue. Default: one hour. */
  timeoutMs?: number;
  /** Whether a worktree starts with the person's uncommitted edits. Default: true. */
  carryUncommitted?: boolean;
  /** Runs in a fresh worktree before `execute`. */
  setup?: Setup;
}

/** What `start` takes. */
export interface StartOptions<Meta = unknown> extends RunSettings {
  task: string;
  /** Default: `"auto"`, which is a worktree in a repository and in place elsewhere. */
  isolation?: Isolation | "auto";
  /** The caller's JSON, given back with the run. */
  meta?: Meta;
  /** The commit that the worktree starts from, without the person's edits. Default: HEAD. */
  from?: string;
  /** Stops the start, which then leaves nothing behind. It has no hold on a run that has started. */
  signal?: AbortSignal;
}

/** When a schedule fires. `at` is a Date, milliseconds since 1970, or an ISO 8601 time. */
export type When = { cron: string } | { everyMs: number } | { at: Date | number | string };

/** What `schedule` takes. */
export interface ScheduleOptions<Meta = unknown> extends Omit<StartOptions<Meta>, "signal"> {
  when: When;
  /** An IANA name, for `cron` and for an `at` without an offset. Default: this machine's. */
  timeZone?: string;
  /** What slots that passed with no scheduler give: one catch-up run (default), or a recorded skip. */
  missed?: "run" | "skip";
  /** Whether a slot fires while the previous run is still going. Default: false. */
  overlap?: boolean;
}

/** Bounds on a call. Either one makes it reject, unless it has reached the point from which it must finish. */
export interface CallOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Bounds on a wait. Either one ends the wait and leaves the run alone. */
export interface WaitOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
}

/** Which runs `list` gives, in place of the workspace's own. */
export interface ListOptions {
  /** Those of every folder in the workspace's checkout or, outside a repository, below the workspace. */
  checkout?: boolean;
  /** Those of every workspace. */
  all?: boolean;
}

/** What `log` takes. */
export interface LogOptions {
  /** Keeps reading until the run has ended. */
  follow?: boolean;
  signal?: AbortSignal;
}

/** What `apply` does about conflicts. By default it changes no file. */
export interface ApplyOptions extends CallOptions {
  /** Applies the files that merge, and leaves the others alone. */
  skipConflicts?: boolean;
  /** Writes both versions of conflicting lines into the file, between git's conflict markers. */
  markers?: boolean;
  /** Adds `conflicts` to the result. */
  explain?: boolean;
}
