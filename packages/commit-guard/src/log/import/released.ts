import type { Owner as Process } from "@handrail/durable-file";
import type { GitObject } from "@handrail/git-runner";
import type { Version } from "../version.js";

// What the first version stored, as far as an import needs it.

/** A file before and after. */
export interface Change {
  path: string;
  before: Version;
  after: Version;
}

/** One file's change during one step, or by an undo. */
export interface Edit extends Change {
  at: number;
  heads: [string | null, string | null];
  owner: "agent" | "unknown";
  /** The open steps whose end makes it the agent's. */
  awaits?: string[];
  /** Its turn, for as long as that could be undone. */
  unit?: number;
  /** HEAD moved other than by the step's own commit. */
  headMove?: object;
  /** What the person had in the stash or the index, and what of theirs the step dropped from the index. */
  parked?: { base: Version; version: Version; doubtful?: true }[];
  unstaged?: { base: Version; version: Version };
  /** The commit that took the agent's lines up to this edit. */
  committed?: string;
  ignored?: true;
  exposed?: true;
  reversal?: true;
  uncertain?: true;
}

/** One agent's work. */
export interface AgentRecord {
  id: string;
  prefix: string;
  lastActivity: number;
  unit: number;
  edits: Edit[];
  /** What each undo changed, the latest last. */
  undone: Change[][];
  /** The person's files that a step could have copied. */
  bystanders: { path: string; version: Version; base: Version; at: number }[];
  /** The stash entries and staged blobs that its steps made. */
  ownObjects: string[];
  indexOnly?: { path: string; mode?: string }[];
}

/** A step that had not ended. */
export interface OpenStep {
  uid: string;
  key?: string;
  record: string;
  prefix: string;
  opener: Process;
  startedAt: number;
  scope: { paths: string[]; named: boolean; leaveOut: string[] };
  baseline: {
    askedGit: boolean;
    clock: number;
    head: string | null;
    files: { path: string; version: Version; head?: GitObject | null; index?: GitObject | null }[];
    ignored: string[];
  };
  uncertain?: true;
  /** Its turn, if another has started since. */
  unit?: number;
}
