import type { CommandContext } from "../types.js";

/** git's pathspecs, relative to the effect's `folder`. None means the whole checkout. */
export type Pathspecs = string[];

/** What a call of git does to uncommitted work, wherever it runs. */
export type GitEffect =
  /** Puts changes of tracked files in the index, and with the flags also new files. */
  | { type: "stage"; pathspecs: Pathspecs; untracked: boolean; ignored: boolean }
  /** Commits the index, unless `index` is false, and the tracked files that `pathspecs` match, if it is given. */
  | { type: "commit"; index: boolean; pathspecs?: Pathspecs; amend: boolean }
  /** Puts HEAD on another commit. With `backTo`, the changes of the commits since that revision stay, uncommitted. */
  | { type: "move-head"; backTo?: string }
  /** Throws away changes of tracked files, and untracked files that the revision `source` has too. */
  | { type: "discard"; pathspecs: Pathspecs; staged: boolean; unstaged: boolean; source?: string }
  /** `git clean`. `keep` holds the patterns of `-e`. */
  | {
      type: "clean";
      pathspecs: Pathspecs;
      untracked: boolean;
      ignored: boolean;
      folders: boolean;
      repositories: boolean;
      keep: string[];
    }
  | { type: "stash-push"; pathspecs: Pathspecs; untracked: boolean }
  /** Applies an entry of the stash, drops it, or both. `entry` is its number, "all", or "unknown". */
  | { type: "stash-take"; entry: number | "all" | "unknown"; applies: boolean; drops: boolean };

/** Something that a command may do to uncommitted work. All paths are absolute. */
export type CommandEffect = {
  /** Such as `git reset` or `rm`. */
  operation: string;
} & (
  | (GitEffect & {
      /** Where git runs: a folder of a checkout that exists now. */
      folder: string;
      /** The command is sure to get this far, and the folder is known. */
      certain: boolean;
      /** It follows a program that may take long, such as the tests, so it may find files that are saved meanwhile. */
      delayed: boolean;
    })
  /** Removes a file or folder that exists now, or moves it away. */
  | { type: "remove"; path: string }
  | { type: "copy"; path: string; destination: string }
);

/** Where a command would run, and where to suspect what cannot be placed. */
export interface EffectOptions extends CommandContext {
  /** An effect whose folder is unknown is listed for each of these checkouts that is plausibly its target. */
  suspects?: readonly string[];
}
