/** A shell string, or a program and its arguments. In an array, the item "{promptFile}" stands for the prompt's file. */
export type Command = string | readonly string[];

/** What a repair function is asked to do. */
export interface RepairRequest {
  prompt: string;
  /** A file that holds the prompt. */
  promptFile: string;
  cwd: string;
  /** Aborts at the deadline or on cancellation. The function must then settle within 2 s. */
  signal: AbortSignal;
  /**
   * In a loop: whether a write to `path` would be tampering, so that a file tool can refuse it and the repair go on.
   * `content` is what the file would then hold, or null to delete it. Without it, a file's protected fields are not judged.
   */
  forbids?: (path: string, content?: Uint8Array | null) => Promise<boolean>;
}

/** A repair that runs in this process. A string that it returns is kept in the receipt; a throw fails it. */
export type RepairFunction = (request: RepairRequest) => Promise<unknown>;

/** How to run one repair. */
export interface LaunchOptions {
  command: Command | RepairFunction;
  /** Goes on stdin and in the file that `HANDRAIL_PROMPT_FILE` names. */
  prompt: string;
  /** Default: our working directory. */
  cwd?: string;
  /** The command's whole environment. Default: ours, less `GIT_DIR` and its kin. It is never recorded. */
  env?: NodeJS.ProcessEnv;
  /** Each attempt gets a folder in here that git does not see. Default: `.handrail/repairs`; relative to `cwd`. */
  receiptDir?: string;
  /** Default: 30 minutes. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Gets the command's output as it arrives. */
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

/** How one repair ended. "launched" means that it ran, exited 0 and was recorded, not that it fixed anything. */
export interface AgentRunResult {
  status: "launched" | "failed" | "timeout" | "aborted" | "cleanup-unverified";
  exitCode: number | null;
  /** The attempt's `receipt.json`. Null if none could be made, or if the signal was aborted beforehand. */
  receiptPath: string | null;
  /** Unless "launched": what went wrong. */
  error?: string;
}

/** How one run of the gate ended. A gate that passes `gateTimeoutMs` is a failure to repair like any other. */
export interface GateResult {
  status: "passed" | "failed" | "timeout" | "aborted" | "not-started" | "cleanup-unverified";
  exitCode: number | null;
  /** Its stdout, then its stderr, without terminal codes; the head and tail of a long one. */
  output: string;
}

/** One repair of the loop. */
export interface Attempt extends AgentRunResult {
  /** The gate's failure that this repair was given. */
  failure: GateResult;
  /** The `changes.diff` beside its receipt, if `diffOfRepair` gave one. */
  diffPath?: string;
  /** Why there is none, if `diffOfRepair` threw or the file could not be written. */
  diffError?: string;
}

/** A line that silences a checker or skips a test, such as `// @ts-ignore`. */
export interface Suppression {
  /** Relative to `cwd`. */
  path: string;
  line: number;
  text: string;
}

/** What the loop is doing. `attempt` counts repairs from 1; the first gate has 0. */
export type RepairProgress =
  | { type: "gate-started"; attempt: number }
  | { type: "gate-finished"; attempt: number; result: GateResult }
  | { type: "repair-started"; attempt: number; maxAttempts: number }
  | { type: "repair-finished"; attempt: number; result: AgentRunResult }
  | { type: "output"; attempt: number; source: "gate" | "repair"; stream: "stdout" | "stderr"; text: string };

/** How to run the gate, repair, gate loop. */
export interface RepairLoopOptions {
  /** Default: our working directory. */
  cwd?: string;
  /** Passes by exiting 0. */
  gate: Command;
  repair: Command | RepairFunction;
  /** Given to the first repair in place of a prompt built from the failure, to replay a receipt for example. */
  prompt?: string;
  /** The most repairs. Default: 3. */
  maxAttempts?: number;
  /**
   * Globs, relative to `cwd`, that no repair may change. `!glob` leaves files out, and `package.json#scripts.test`
   * protects one field of a JSON, TOML, INI or XML file. Default: none; see `defaultProtection`.
   */
  protect?: readonly string[];
  /** The whole environment of gates and repair commands. Default: ours, less `GIT_DIR` and its kin. */
  env?: NodeJS.ProcessEnv;
  /** Replaces `env` for repair commands, which may need a key that the gate must not see. */
  repairEnv?: NodeJS.ProcessEnv;
  /** As for `launchRepair`. */
  receiptDir?: string;
  /** Default: 30 minutes. */
  repairTimeoutMs?: number;
  /** Default: 10 minutes. */
  gateTimeoutMs?: number;
  /** The deadline of the whole loop. Default: none beyond those of its steps. */
  timeoutMs?: number;
  signal?: AbortSignal;
  onProgress?: (event: RepairProgress) => void;
  /**
   * Wraps each repair, to track its edits for example. It must await `run`, and a throw fails the repair.
   * `signal` aborts when the loop is cancelled or out of time.
   */
  aroundRepair?: (run: () => Promise<AgentRunResult>, signal: AbortSignal) => Promise<unknown>;
  /** Called after each repair. The diff that it gives is kept beside that repair's receipt. */
  diffOfRepair?: () => Promise<string | undefined>;
}

/** How the loop ended. Only "passed" and "repaired" mean that the gate is green. */
export type RepairLoopResult = {
  attempts: Attempt[];
  /** The last run of the gate, if there was one. */
  gate?: GateResult;
  /** What happened and what to do next, in a sentence or two. */
  message: string;
  /** Those that the repairs added, if any. They do not change the status. */
  suppressions?: Suppression[];
} & (
  | {
      status:
        | "passed"
        | "repaired"
        | "exhausted"
        | "stalled"
        | "repair-failed"
        | "timeout"
        | "aborted"
        | "cleanup-unverified"
        | "gate-not-started";
    }
  | {
      status: "tampered";
      /** The protected files that changed, relative to `cwd`. They are left as the repair left them. */
      paths: string[];
    }
);
