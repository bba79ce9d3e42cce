/** The environment variable that lists the tags of all the runs that a process is in. */
export const TAG_VARIABLE = "HANDRAIL_TREE";

/** What the watchdog calls itself, so that a run around ours does not report it as a leftover. */
export const WATCHDOG_NAME = "handrail-watch";

/** What tells one run's processes from all others. */
export interface Tree {
  /** A random word in the environment of the child and of all that inherit it. */
  tag: string;
  /** A random file-lock limit, which a process keeps though it clears its environment. Linux only. */
  mark?: string;
  /** Whether the child leads its own session. With our terminal it shares ours. */
  ownsSession: boolean;
  /** The child. Unknown to the watchdog if we died while starting it. */
  pid?: number;
  /** When the child was started and when it was reaped, after which its id may be a stranger's. */
  startedAt: number;
  exitedAt?: number;
}

/** One row of the system's process table. */
export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Tells a process from a later one with its id. Larger is later; the unit is the platform's. */
  started: number;
  /** False for a zombie. */
  alive: boolean;
  /** Whether its environment holds the tree's tag. */
  tagged: boolean;
  /** Its soft file-lock limit is the mark of its run; its hard limit is that of the run around it. */
  marks?: { own: string; outer: string };
  name?: string;
  /** It could be the tree's, but the system hides what would tell. */
  suspect?: boolean;
}

/** One look at the processes that could be the tree's. */
export interface Sighting {
  processes: ProcessInfo[];
  /** A process ended as we looked, and may have left a child that this look missed. */
  blurred: boolean;
}

/** Takes a look. A process for which `isMember` is true is read afresh; others may come from an earlier look. */
export type Look = (isMember: (pid: number) => boolean) => Promise<Sighting>;

/** How one operating system lists and ends processes. */
export interface Platform {
  /** The time that ending a tree may take if looks are slow. */
  allowanceMs: number;
  /** Whether `end` takes a process's descendants with it, so that no look has to find them first. */
  endsDescendants?: boolean;
  /** Prepares to look for `tree`. With `fromStart`, its child has only just been started. */
  observe(tree: Tree, fromStart: boolean): Look;
  /** Asks a process to end, or forces it. A negative target is a process group. Only the next look tells if it worked. */
  end(target: number, force: boolean): Promise<void>;
}
