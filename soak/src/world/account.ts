/** "maybe" is what a kill, or a choice that is Handrail's, leaves open. The next check looks, and settles it. */
export type Expected = "yes" | "no" | "maybe";

/** A line that an agent was asked to write in the checkout. */
export interface AgentLine {
  tag: string;
  file: string;
  by: "agent" | "second agent" | "run";
  /** The tag in its turn's prompt. */
  turn: string;
  onDisk: Expected;
  inHead: Expected;
  /** Its step is known to have ended, with evidence enough that Handrail must count it as an agent's. */
  isOwned: boolean;
  /** The person saved its file during its step, and did not report what the file held before. */
  isShadowed?: boolean;
  /** The person staged its file while it was undone, and so its removal. */
  isStagedAway?: boolean;
  /** It was on disk when an undo of its turn began. */
  mustReturn?: boolean;
}

export type Filter = (line: AgentLine) => boolean;

/** Where each line must be. It is kept from what everybody did, and never from what Handrail says. */
export class Account {
  /** The person's lines: all of them, those in the index, and those that they committed themselves. */
  readonly person = { written: new Set<string>(), staged: new Set<string>(), committed: new Set<string>() };
  readonly lines: AgentLine[] = [];
  /** The finished lines of runs in worktrees, by task. */
  readonly runLines = new Map<string, string[]>();
  /** Prompts and call ids that the agent has shown or sent on, and so must have stored. */
  readonly acknowledged = new Set<string>();
  /** The turns that an undo was begun on, and that no redo has finished with. */
  readonly undone = new Set<string>();
  /** The files that anybody has formatted. */
  readonly formatted = new Set<string>();

  /** Whether a commit may stop: the person has staged a line in one layout, and it would get another. Git would stop too. */
  excuses({ path, reason }: { path: string; reason: string }): boolean {
    return this.formatted.has(path) && reason.includes("has staged other text");
  }

  /** A step that writes this line may begin at any moment. */
  begin(line: Pick<AgentLine, "tag" | "file" | "by" | "turn">): AgentLine {
    // A run works while the agent commits, and so may be part of a commit that was asked for before it.
    const begun: AgentLine = {
      ...line,
      onDisk: "maybe",
      inHead: line.by === "run" ? "maybe" : "no",
      isOwned: false,
    };
    this.lines.push(begun);
    return begun;
  }

  finish(line: AgentLine): void {
    line.onDisk = "yes";
    line.isOwned = !line.isShadowed;
  }

  /** The lines that a commit of everything must add. */
  uncommitted(): AgentLine[] {
    return this.lines.filter(({ isOwned, onDisk, inHead }) => isOwned && onDisk === "yes" && inHead === "no");
  }

  beginCommit(isSelected: Filter): void {
    for (const line of this.lines.filter(isSelected))
      if (line.onDisk !== "yes" || line.inHead !== "yes") line.inHead = "maybe";
  }

  finishCommit(isSelected: Filter): void {
    for (const line of this.lines.filter(isSelected))
      if (line.isOwned && line.onDisk === "yes") line.inHead = "yes";
  }

  beginUndo(turn: string): void {
    this.undone.add(turn);
    for (const line of this.#of(turn)) {
      line.mustReturn ||= line.onDisk === "yes";
      line.onDisk = "maybe";
    }
  }

  finishUndo(turn: string): void {
    for (const line of this.#of(turn)) if (line.isOwned && line.inHead === "no") line.onDisk = "no";
  }

  beginRedo(turn: string): void {
    for (const line of this.#of(turn)) if (line.onDisk === "no" && line.mustReturn) line.onDisk = "maybe";
  }

  finishRedo(turn: string): void {
    this.undone.delete(turn);
    for (const line of this.#of(turn)) if (line.mustReturn) line.onDisk = "yes";
  }

  #of(turn: string): AgentLine[] {
    return this.lines.filter((line) => line.turn === turn);
  }
}
