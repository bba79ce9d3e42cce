import { type Content, linesOf, sameContent } from "./content.js";
import { findLost, type Ghost, recall } from "./ghosts.js";
import { type Landing, landed, landingsSince, writingsOf } from "./landings.js";
import { involvesAgent, type Line, type Owner, runsOf, textsOf } from "./line.js";
import { change, cleanWeave, ownersOf, reassign, type Weave } from "./weave.js";

/** Follows one file through what happened to it, and remembers enough to know a difference when it comes back. */
export class History {
  weave: Weave;
  #ghosts: Ghost[] = [];
  /** The owners that each earlier content of the working file had. */
  readonly #seen = new Map<string, Weave>();
  #landings: Landing[] = [];
  /** Somebody's change of the mode that a step took away, and that may come back. */
  #lostMode: Line | undefined;

  constructor(head: Content | null) {
    this.weave = cleanWeave(head);
  }

  /** Whether every difference is the person's, and none is gone that should keep its owner if it returns. */
  get isSettled(): boolean {
    const isPersons = [...ownersOf(this.weave)].every((owner) => owner === "person");
    return isPersons && !this.#lostMode && this.#ghosts.every(({ by, lostTo }) => by === lostTo);
  }

  /** The earlier contents of HEAD, a return to which may uncommit lines of the agent's. */
  get earlierHeads(): (Content | null)[] {
    const last = this.#landings.findLastIndex(({ weave }) => [...ownersOf(weave)].some(involvesAgent));
    return this.#landings.slice(0, last + 1).map(({ weave }) => weave.inHead);
  }

  /** The working file changed. */
  write(content: Content | null, by: Owner): void {
    const old = this.weave;
    if (sameContent(old.onDisk, content)) return;
    this.#writeText(content, by);
    const [was, is] = [old, this.weave].map(({ executable }) => executable.find((line) => line.by));
    if (was && !is && was.by === "person" && by !== "person" && content) this.#lostMode = was;
    if (was || !is || !this.#lostMode) return;
    if (is.onDisk === this.#lostMode.onDisk && by !== "person")
      this.weave = { ...this.weave, executable: [this.#lostMode] };
    this.#lostMode = undefined;
  }

  #writeText(content: Content | null, by: Owner): void {
    const old = this.weave;
    this.#remember(old);
    const seen = this.#seen.get(keyOf(content));
    if (seen && !sameContent(old.inHead, content)) {
      this.weave = change(seen, "inHead", old.inHead, by);
      const present = new Set(this.weave.lines);
      this.#ghosts = [
        ...this.#ghosts.filter(({ lines }) => !lines.every((line) => present.has(line))),
        ...findLost(old, this.weave, by),
      ];
      return;
    }
    const next = change(old, "onDisk", content, by);
    ({ weave: this.weave, ghosts: this.#ghosts } = recall(
      old,
      next,
      [...this.#ghosts, ...findLost(old, next, by)],
      by,
    ));
  }

  /** HEAD changed. */
  moveHead(content: Content | null, by: Owner): void {
    if (!sameContent(this.weave.inHead, content)) this.#landings.push({ weave: this.weave, head: content });
    this.weave = this.withHead(content, by);
  }

  /** A step wrote the file, and may have committed it too. */
  writeAndCommit(head: Content | null, content: Content | null, by: Owner): void {
    if (!sameContent(this.weave.inHead, head)) {
      const fork = new History(null);
      [fork.weave, fork.#ghosts, fork.#lostMode] = [this.weave, this.#ghosts, this.#lostMode];
      for (const [key, weave] of this.#seen) fork.#seen.set(key, weave);
      fork.write(content, by);
      this.#landings.push({ weave: fork.weave, head });
      this.weave = this.withHead(head, by);
    }
    this.write(content, by);
  }

  /** If HEAD held this before it took lines of the agent's, returns to it. What was committed since gets its owners back. */
  uncommit(head: Content | null): boolean {
    const undone = sameContent(this.weave.inHead, head) ? [] : landingsSince(this.#landings, head);
    const [first, ...later] = undone.map(landed);
    if (!first) return false;
    const fork = new History(head);
    fork.weave = first;
    for (const [content, by] of [...later, this.weave].flatMap(writingsOf)) fork.write(content, by);
    this.weave = fork.weave;
    this.#ghosts = [...this.#ghosts, ...fork.#ghosts];
    this.#landings = this.#landings.slice(0, -undone.length);
    return true;
  }

  /** HEAD and the working file both changed during a step. Only what the move does not explain is the step's. */
  followHead(head: Content | null, content: Content | null, by: Owner): void {
    this.moveHead(head, "nobody");
    const known = new Set(this.weave.lines);
    this.write(content, by);
    // Where the step also wrote, the file did follow HEAD. Elsewhere it stayed behind, as after `git reset`.
    const overwritten = new Set<Line>();
    for (const { start, end } of runsOf(this.weave.lines)) {
      const run = this.weave.lines.slice(start, end);
      if (run.some((line) => line.by === by && !known.has(line)))
        for (const line of run) overwritten.add(line);
    }
    this.weave = reassign(this.weave, (owner, line) =>
      owner !== "nobody" ? owner : overwritten.has(line) ? by : "person",
    );
  }

  /** The weave against another base, such as the index. Lines that the agent has since rewritten stay its own. */
  withHead(content: Content | null, by: Owner): Weave {
    const next = change(this.weave, "inHead", content, by);
    if (next === this.weave) return next;
    const own = this.#ghosts.filter((ghost) => ghost.by === "agent" && ghost.lostTo === "agent");
    const superseded = new Set(own.flatMap(({ lines }) => textsOf(lines, "onDisk")));
    if (superseded.size === 0 || by === "nobody") return next;
    const known = new Set(this.weave.lines);
    const drafts = runsOf(next.lines).flatMap(({ start, end }) => {
      const fresh = next.lines.slice(start, end).filter((line) => !known.has(line));
      if (fresh.some(({ onDisk }) => onDisk)) return [];
      // Among lines of the person's, a brace or a `return` that the agent once wrote too proves nothing.
      const isAllDraft = fresh.every(({ text }) => superseded.has(text));
      return isAllDraft ? fresh : [];
    });
    const isDraft = new Set(drafts);
    return reassign(next, (owner, line) => (isDraft.has(line) ? "agent" : owner));
  }

  /** The person has `content` parked, made from `base`. If `arriving` holds all of it, it is theirs that comes back. */
  expect(base: Content | null, content: Content | null, arriving: Content | null, owner: Owner): void {
    if (this.#seen.has(keyOf(content)) || sameContent(content, this.weave.onDisk)) return;
    const fork = new History(base);
    fork.#ghosts = this.#ghosts;
    fork.weave = change(this.weave, "inHead", base, "person");
    fork.write(content, owner);
    if (base && content && base.mode !== content.mode && arriving?.mode === content.mode)
      this.#lostMode = fork.weave.executable.find(({ by }) => by === owner);
    const theirs = fork.weave.lines.filter(({ by }) => by === "person" || by === owner);
    const arrives = new Set(linesOf(arriving));
    if (!textsOf(theirs, "onDisk").every((text) => arrives.has(text))) return;
    this.#remember(fork.weave);
    this.#ghosts = [...this.#ghosts, ...findLost(fork.weave, cleanWeave(base), "agent")];
  }

  /** Git no longer ignores the file. Unless the agent made it, the agent has now put somebody's file in line for a commit. */
  expose(): void {
    if (this.weave.kind.some(({ by }) => by && by !== "agent"))
      this.weave = reassign(this.weave, () => "shared");
  }

  /** The agent's lines were committed, so whatever still differs from HEAD is not its work. */
  closeClaims(): void {
    this.weave = reassign(this.weave, (owner) => (involvesAgent(owner) ? "person" : owner));
    this.forgetAgent();
  }

  /** The agent's earlier lines were taken back on purpose. Whoever writes them again owns them. */
  forgetAgent(): void {
    this.#ghosts = this.#ghosts.filter(({ by }) => by !== "agent");
    for (const [key, weave] of this.#seen) if (ownersOf(weave).has("agent")) this.#seen.delete(key);
  }

  #remember(weave: Weave): void {
    const owners = ownersOf(weave);
    if (owners.size > 0 && !owners.has("nobody")) this.#seen.set(keyOf(weave.onDisk), weave);
  }
}

function keyOf(content: Content | null): string {
  return content ? `${content.mode} ${content.id}` : "";
}
