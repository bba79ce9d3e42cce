/** One of a child's two output streams. */
export type StreamName = "stdout" | "stderr";

/** How output is handed back: as text or as bytes. */
export type Encoding = "utf8" | "buffer";

/** The type of output in an encoding. */
export type Output<E extends Encoding> = E extends "buffer" ? Buffer : string;

/** How to run a child. */
export interface RunOptions<E extends Encoding = "utf8"> {
  /** Default: our working directory. */
  cwd?: string;
  /** The child's whole environment. Default: ours, less `GIT_DIR` and its kin. */
  env?: NodeJS.ProcessEnv;
  /** Written to stdin, which is then closed. Without it, stdin is closed from the start. */
  input?: string | Uint8Array;
  /** The deadline. Default: 10 minutes, or none with `terminal`. */
  timeoutMs?: number;
  /** Ends the tree when it aborts. */
  signal?: AbortSignal;
  /** The most that is kept of each stream: its head and its tail. Default: 1 MiB. */
  maxOutputBytes?: number;
  /** Called with the child's id once it has started; not for a program that cannot be found. */
  onSpawn?: (pid: number) => void;
  /** Gets all output as it arrives, also past the cap. If a callback throws, the tree is ended and the call rejects. */
  onOutput?: (chunk: Output<E>, stream: StreamName) => void;
  /** Called once for a stream, as soon as it passes `maxOutputBytes`. */
  onTruncated?: (stream: StreamName) => void;
  /** Default: "utf8". */
  encoding?: E;
  /** What happens to processes that outlive a child that exited by itself. Default: "end". */
  leftovers?: "end" | "keep";
  /** Asked once the child has exited by itself, for ids from `startDetached` that may run on with all that is theirs. */
  spare?: () => Promise<readonly number[]>;
  /** What happens to the child if we die. With "finish" it may run on until its deadline. Default: "end". */
  onParentDeath?: "end" | "finish";
  /** Gives the child our stdin, stdout, stderr and terminal. Nothing is captured. */
  terminal?: boolean;
}

/** How a run ended. */
export interface RunResult<E extends Encoding = "utf8"> {
  status: "exited" | "timeout" | "aborted" | "spawn-failed";
  /** Null if a signal ended the child, or if it never started. */
  exitCode: number | null;
  /** The signal that ended the child. */
  signal: NodeJS.Signals | null;
  stdout: Output<E>;
  stderr: Output<E>;
  /** Whether the middle of either stream was left out. */
  truncated: boolean;
  /** How many processes besides the child had to be ended. */
  endedLeftovers: number;
  /** "verified": nothing of the tree was seen alive afterwards. "skipped": nothing started, or leftovers were kept. */
  cleanup: "verified" | "unverified" | "skipped";
  /** With "spawn-failed": why. Its `code` is the system's, such as "ENOENT". */
  error?: NodeJS.ErrnoException;
}

/** How to start a child that outlives us. */
export interface DetachedOptions {
  /** Default: our working directory. */
  cwd?: string;
  /** The child's whole environment. Default: ours, less `GIT_DIR` and its kin. */
  env?: NodeJS.ProcessEnv;
  /** A file that both streams are appended to, made with mode 0600. Default: output is dropped. */
  logFile?: string;
}

/** Whether a detached child started. */
export type DetachedResult =
  { status: "started"; pid: number } | { status: "spawn-failed"; error: NodeJS.ErrnoException };
