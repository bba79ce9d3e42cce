import type { CommandWrites } from "../types.js";

type Kind = CommandWrites["kind"];

const BREADTH: Kind[] = ["only", "check", "anything"];

/** What a walk has learnt of a command's writes. */
export class WriteLog {
  kind: Kind = "only";
  readonly paths = new Set<string>();
  /** Those of `paths` that are written during or after a program that may take long. */
  readonly late = new Set<string>();
  /** Such a program runs. */
  isLong = false;
  /** What programs that we do not know were given. */
  readonly named = new Set<string>();
  /** Where a program runs whose targets are not known. */
  readonly folders = new Set<string>();
  /** What `mktemp` has made, and whether the command goes on to move or remove it. */
  readonly temporary = new Map<string, "left" | "gone">();
  /** A `find` was not carried out. */
  skippedSearch = false;
  /** A target was partly unknown. */
  missedTarget = false;

  constructor(
    /** The order in which each `find` lists files. Without one it is not carried out, which a read should not pay for. */
    readonly searches: "rising" | "falling" | undefined,
    /** The caller knows that the command is a check, so a program that we do not know is part of it. */
    readonly isCheck: boolean,
  ) {}

  /** Notes that a program in `cwd` may write more than the listed paths. */
  widen(kind: Kind, cwd: string): void {
    if (kind !== "only") this.folders.add(cwd);
    if (BREADTH.indexOf(kind) > BREADTH.indexOf(this.kind)) this.kind = kind;
  }
}
