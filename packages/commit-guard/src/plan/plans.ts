import type { GitObject, IndexEntry } from "@handrail/git-runner";
import type { Config, Hunk as Edit, FileState } from "@handrail/worktree-merge";
import type { Author } from "../attribute/author.js";
import type { Dropped } from "../attribute/timeline/events.js";
import type { Order } from "../attribute/undo/take-back.js";
import type { Content } from "../attribute/weave/content.js";
import type { Version } from "../log/version.js";
import type { Contents } from "../observe/contents.js";
import type { Conflict, Hunk, Skip } from "../results.js";

/** One path of a commit. Null stands for no file. Contents are as their lines are compared. */
export interface PlannedFile {
  path: string;
  head: Content | null;
  commit: Content | null;
  /** What HEAD and the index hold, and what the index must hold afterwards. */
  objects: { head: GitObject | null; index: GitObject | null };
  staged: Content | null;
  /** The commit and the index get the working file as it is. */
  isWhole: boolean;
  owners: Author[];
  hunks: Hunk[];
  /** How the commit changes the lines, if that is known without a diff. */
  edits?: Edit[];
}

/** What a commit would do. Paths start at the checkout's root. */
export interface Plan {
  head: string | null;
  /** With what is free of the files that have conflicts. */
  files: PlannedFile[];
  conflicts: Conflict[];
  unclaimed: string[];
  skipped: Skip[];
  /** The ids of the selected hunks. */
  hunks: string[];
  /** Every name of the renamed files that it takes lines of. */
  names: string[];
  contents: Contents;
  config: Config;
}

/** One file to write. */
export interface Write {
  path: string;
  before: FileState;
  after: FileState;
  /** Those that the file last had. */
  permissions?: number;
  /** For the patch of a preview. */
  contents: [Content | null, Content | null];
  owners: Author[];
}

/** A file that is too large to have been stored, and goes back by being renamed. */
export interface Move {
  from: string;
  path: string;
  version: Version;
}

/** How to take some turns back. Paths start at the checkout's root. */
export interface Reversal {
  order: Order;
  writes: Write[];
  moves: Move[];
  staged: IndexEntry[];
  stashes: Dropped[];
  conflicts: Conflict[];
  skipped: Skip[];
  /** The files in which there is anything to take back, under every name, and their hunks. */
  held: string[];
  hunks: string[];
  /** Some of the turns' lines have left the disk by another's hand. */
  isOvertaken: boolean;
}
