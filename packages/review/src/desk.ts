import type { CallOptions, GitCommitGuard, Hunk } from "@handrail/commit-guard";
import type { Line } from "./wording/lines.js";

/** Who reads an answer, and how they type a command. */
export interface Voice {
  /** A script is a program that nobody watches. */
  by: "person" | "model" | "script";
  prefix: "handrail " | "/";
}

/** An agent's record, and the one who is looking at it. Every command takes one. */
export interface Desk extends Voice {
  guard: GitCommitGuard;
  workspace: string;
  /** The folder that typed paths start from, if it is not the workspace. */
  cwd?: string;
  /** Goes into every call of the guard's. */
  call?: CallOptions;
  /** Shows `lines`, and asks for a yes. */
  confirm(lines: string[], question: string): Promise<boolean>;
}

/** What a command found or did: `data` for a program, `lines` and `patch` for a reader. */
export interface Answer<Data = object> {
  data: Data;
  lines: Line[];
  patch?: string;
  failed?: boolean;
}

/** The answers to "Commit this hunk?". "all" and "none" also hold for the file's later hunks. */
export type HunkChoice = "yes" | "no" | "all" | "none" | "back" | "quit";

/** Shows a hunk below its title, and asks. */
export type HunkPicker = (hunk: Hunk, title: string) => Promise<HunkChoice>;
