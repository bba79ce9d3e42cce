import type { Disk } from "../disk/disk.js";
import type { GitConfig } from "../git/config.js";
import type { Node } from "../shell/parse.js";
import type { WriteLog } from "../writes/log.js";
import type { State } from "./state.js";
import type { Trail } from "./trail.js";

/** Something that git would do at `path`, which may be partly unknown. */
export interface Action {
  /** `rewrite` changes a checkout's files, `write` puts output in a file or folder, `remove` takes a folder away. */
  kind: "rewrite" | "write" | "remove" | "commit";
  /** Such as `git reset`. */
  operation: string;
  path: string;
  /** Whether it also reaches the submodules, or all repositories, that lie below `path`. */
  reach?: "submodules" | "everything";
  /** git takes the folder away even if it holds uncommitted work. */
  forced?: boolean;
  /** Why we can only suspect it. */
  doubt?: string;
}

/**
 * What the walk comes across: an action, any call of git, a file that is removed or copied, code that it cannot
 * follow, or input past a limit.
 */
export type Sighting =
  | Action
  | { kind: "git"; verb: string; args: readonly string[]; state: State }
  | {
      kind: "file";
      operation: "rm" | "find" | "rsync" | "mv" | "cp" | "ln";
      path: string;
      destination?: string;
    }
  | { kind: "unreadable"; reason: string; text: string; cwd: string }
  | { kind: "limit"; reason: string };

/** What every step of the walk is given. */
export interface Scope {
  readonly disk: Disk;
  readonly config: GitConfig;
  readonly trail: Trail;
  /** Present if the walk is to find what the command writes. */
  readonly writes: WriteLog | undefined;
  /** The folder that the command starts in. */
  readonly start: string;
  /** How many scripts, functions and aliases deep we are. */
  readonly depth: number;
  /** A condition reads the status, so `set -e` does not apply. */
  readonly tested: boolean;
  report(sighting: Sighting): Promise<void>;
  // Syntax runs programs and programs run syntax. These two keep that cycle out of the imports.
  walk(node: Node, state: State, scope: Scope): Promise<State[]>;
  execute(argv: readonly string[], state: State, scope: Scope): Promise<State[]>;
}

/** The model of a builtin or program: the states that the shell may be in after it. */
export type Program = (args: readonly string[], state: State, scope: Scope) => State[] | Promise<State[]>;
