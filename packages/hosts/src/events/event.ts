/** One replacement that a file tool makes. */
export interface Edit {
  from: string;
  to: string;
}

/** What is known of a file tool's write to one file. */
export interface FileWrite {
  /** Absolute. */
  path: string;
  /** Missing if the tool writes the file whole, or removes it. Empty if it changes part of it in an unknown way. */
  edits?: Edit[];
  /** What the host says that the file held just before; null if it was absent. */
  former?: string | null;
}

/** What a tool does. With neither field, it may change anything. */
export interface Action {
  shell?: { command: string; cwd: string };
  files?: FileWrite[];
}

/** A call of a tool that can change files. */
export interface Call extends Action {
  /** The same before and after the call. */
  key: string;
  /** How long the tool itself ran, without a permission prompt before it. */
  durationMs?: number;
  failed: boolean;
  /** A sub-agent may work on in the background, past the person's next prompt. */
  bySubagent: boolean;
}

/** Whose event it is. */
interface Origin {
  /** The conversation. A sub-agent's events carry its parent's. */
  session: string | undefined;
  cwd: string;
  model: string | undefined;
}

/** What a host's payload means to us. `asked` is a permission prompt, and `stop` the end of an answer. */
export type HookEvent = Origin &
  (
    | { type: "start"; forgot: boolean }
    | { type: "prompt"; text: string | undefined }
    | { type: "before"; call: Call }
    | { type: "asked" }
    | { type: "after"; call: Call }
    | { type: "stop" }
  );
