import { mergeLines } from "@handrail/worktree-merge";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type File, Pretend } from "./support/pretend.js";

// The plans alone, without git, so that they can be tried thousands of times. Each line is one call with a number of
// its own, and the referee knows lines by those numbers alone.

const RUNS = { seed: 4, numRuns: Number(process.env.GAMES ?? 2000) };

const hand = fc.constantFrom("person", "a", "b");
const move = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      kind: fc.constant("edit"),
      by: hand,
      at: fc.nat(30),
      remove: fc.nat(2),
      insert: fc.nat(2),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({ kind: fc.constantFrom("commit", "commit", "format", "rename"), by: hand }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constantFrom("undo", "undo", "redo", "reset", "stash", "stash"),
      at: fc.nat(9),
    }),
  },
);
type Move = { kind: string; by?: string; at?: number; remove?: number; insert?: number };

const split = ({ text }: File): string[] => text.match(/.*\n/g) ?? [];
const numberOf = (line: string): number => Number(/\d+/.exec(line)?.[0]);
const numbersIn = (file: File): number[] => split(file).map(numberOf);
const sorted = (numbers: Iterable<number>): number[] => [...numbers].sort((a, b) => a - b);

interface Turn {
  turn: number;
  agent: string;
  added: number[];
  removed: number[];
  undo?: number;
}

class Game {
  #count = 0;
  readonly #checkout = new Pretend(Array.from({ length: 10 }, () => this.#line()).join(""));
  /** Who last put each line on disk or took it off. */
  readonly #hands = new Map<number, string>();
  readonly #turns: Turn[] = [];
  #parent: File | undefined;
  #stash: { base: File; work: File } | undefined;
  #hasFormatted = false;

  async play({ kind, by = "", at = 0, remove = 0, insert = 0 }: Move): Promise<void> {
    if (kind === "edit") this.#edit(by, at, remove, insert);
    else if (kind === "stash") this.#stashOrPop();
    else if (this.#stash) return;
    else if (kind === "commit") await this.#commit(by);
    else if (kind === "format") this.#format(by);
    else if (kind === "rename") this.#rename(by);
    else if (kind === "reset") this.#reset();
    else await this.#revert(kind, at);
    if (!this.#stash) for (const agent of ["a", "b"]) await this.#check(agent);
  }

  #line(): string {
    return `call${this.#count++}("text");\n`;
  }

  #write(by: string, next: Partial<File>, added: number[] = [], removed: number[] = []): void {
    const checkout = this.#checkout;
    for (const number of [...added, ...removed]) this.#hands.set(number, by);
    if (by === "person") checkout.disk = { ...checkout.disk, ...next };
    else this.#turns.push({ turn: checkout.step(by, next), agent: by, added, removed });
    checkout.look();
  }

  /** Nobody touches another's uncommitted lines, so nothing may conflict. */
  #edit(by: string, at: number, remove: number, insert: number): void {
    const { disk, head } = this.#checkout;
    const lines = split(disk);
    const start = at % (lines.length + 1);
    const isFree = (number: number): boolean =>
      numbersIn(head).includes(number)
        ? !this.#stash || numbersIn(this.#stash.work).includes(number)
        : by === "person" && this.#hands.get(number) === by;
    const count =
      lines.length > 6 &&
      lines
        .slice(start, start + remove)
        .map(numberOf)
        .every(isFree)
        ? remove
        : 0;
    const added = Array.from({ length: insert }, () => this.#line());
    const removed = lines.splice(start, count, ...added);
    this.#write(by, { text: lines.join("") }, added.map(numberOf), removed.map(numberOf));
  }

  /** A formatter runs over the uncommitted lines, whoever wrote them. */
  #format(by: string): void {
    const { disk, head } = this.#checkout;
    const laidOut = (line: string): string =>
      line.includes('"') ? `  ${line.replaceAll('"', "'").replace(";", "")}` : line;
    this.#hasFormatted = true;
    this.#write(by, {
      text: split(disk)
        .map((line) => (numbersIn(head).includes(numberOf(line)) ? line : laidOut(line)))
        .join(""),
    });
  }

  #rename(by: string): void {
    const { disk, head } = this.#checkout;
    const hasOtherHand = this.#turns.some(({ added, removed }) => added.length + removed.length > 0);
    if (
      disk.path === "f.js" &&
      head.path === "f.js" &&
      hasOtherHand &&
      !this.#turns.some(({ turn }) => turn === this.#renamedIn)
    ) {
      this.#write(by, { path: "g.js" });
      this.#renamedIn = by === "person" ? 0 : this.#turns.at(-1)?.turn;
    }
  }
  #renamedIn: number | undefined;

  #stashOrPop(): void {
    const checkout = this.#checkout;
    const { disk, head } = checkout;
    if (disk.path !== head.path) return;
    if (!this.#stash) [this.#stash, checkout.disk] = [{ base: head, work: disk }, head];
    else {
      const [base, ours, theirs] = [this.#stash.base, disk, this.#stash.work].map(({ text }) =>
        Buffer.from(text),
      ) as [Buffer, Buffer, Buffer];
      const merged = mergeLines(base, ours, theirs, { strict: true });
      if (!merged) return;
      [this.#stash, checkout.disk] = [undefined, { ...disk, text: String(merged) }];
    }
    checkout.look();
  }

  #reset(): void {
    const checkout = this.#checkout;
    const { head, disk } = checkout;
    // A line that one hand committed and another has removed since would be a conflict.
    const isOverwritten = numbersIn(head).some(
      (number) => !numbersIn(disk).includes(number) && !numbersIn(this.#parent ?? head).includes(number),
    );
    if (this.#parent && !isOverwritten) [checkout.head, this.#parent] = [this.#parent, undefined];
    checkout.look();
  }

  async #check(agent: string): Promise<File> {
    const { head, disk } = this.#checkout;
    const [committed, present] = [numbersIn(head), numbersIn(disk)];
    const expected = [...new Set([...committed, ...present])].filter((number) =>
      (this.#hands.get(number) === agent ? present : committed).includes(number),
    );
    const plan = await this.#checkout.planCommit({ agents: [agent] });
    if (plan === "conflict") throw new Error(`The commit of ${agent} conflicts.`);
    expect(sorted(numbersIn(plan)).join()).toBe(sorted(expected).join());
    for (const version of [committed, present])
      expect(
        numbersIn(plan)
          .filter((number) => version.includes(number))
          .join(),
      ).toBe(version.filter((number) => expected.includes(number)).join());
    return plan;
  }

  async #commit(by: string): Promise<void> {
    const checkout = this.#checkout;
    [this.#parent, checkout.head] = [checkout.head, by === "person" ? checkout.disk : await this.#check(by)];
    checkout.look();
  }

  async #revert(kind: string, at: number): Promise<void> {
    const checkout = this.#checkout;
    const candidates = this.#turns.filter(({ undo }) => (undo === undefined) === (kind === "undo"));
    const turn = candidates[at % candidates.length];
    if (!turn) return;
    const [leaving, coming] = kind === "undo" ? [turn.added, turn.removed] : [turn.removed, turn.added];
    const before = numbersIn(checkout.disk);
    const isOvertaken =
      leaving.some((number) => !before.includes(number)) || coming.some((number) => before.includes(number));
    // Once a formatter's lines are committed, to take back its turn is a change of its own.
    if (isOvertaken || (this.#hasFormatted && leaving.length + coming.length === 0)) return;
    const entry = await checkout.revert(turn.turn, turn.undo);
    if (entry === "conflict") throw new Error(`The ${kind} of turn ${turn.turn} conflicts.`);
    turn.undo = kind === "undo" ? entry : undefined;
    const after = numbersIn(checkout.disk);
    expect(sorted(after).join()).toBe(
      sorted([...before.filter((number) => !leaving.includes(number)), ...coming]).join(),
    );
    expect(after.filter((number) => before.includes(number)).join()).toBe(
      before.filter((number) => after.includes(number)).join(),
    );
    if (turn.turn === this.#renamedIn) expect(checkout.disk.path).toBe(kind === "undo" ? "f.js" : "g.js");
    for (const number of [...leaving, ...coming]) this.#hands.set(number, turn.agent);
  }
}

test("through stashes, resets, renames and formatters, each commit and undo takes exactly its own lines", {
  timeout: 300_000,
}, async () => {
  const property = fc.asyncProperty(fc.array(move, { minLength: 4, maxLength: 12 }), async (moves) => {
    const game = new Game();
    for (const each of moves) await game.play(each);
  });
  await fc.assert(property, RUNS);
});

test("among repeated lines, two halves of a file keep their owners", async () => {
  const half = fc
    .array(fc.constantFrom("\n", "}\n", "x\n", "y\n"), { maxLength: 6 })
    .map((lines) => lines.join(""));
  const rewrites = fc.array(fc.record({ by: fc.constantFrom("person", "agent"), text: half }), {
    maxLength: 6,
  });
  const wall = Array.from({ length: 8 }, (_, n) => `wall ${n}\n`).join("");
  const property = fc.asyncProperty(half, half, rewrites, async (top, bottom, sequence) => {
    const halves = { person: top, agent: bottom };
    const checkout = new Pretend(top + wall + bottom);
    const turns: number[] = [];
    for (const { by, text } of sequence) {
      halves[by] = text;
      const next = { ...checkout.disk, text: halves.person + wall + halves.agent };
      if (by === "person") checkout.disk = next;
      else turns.unshift(checkout.step(by, next));
      expect(await checkout.planCommit({})).toEqual({ path: "f.js", text: top + wall + halves.agent });
    }
    for (const turn of turns) await checkout.revert(turn);
    expect(checkout.disk.text).toBe(halves.person + wall + bottom);
  });
  await fc.assert(property, { ...RUNS, numRuns: 1500 });
});

test("in a large file, scattered edits keep their owners, and a line that comes back far away keeps its own", async () => {
  const lines = Array.from({ length: 12_000 }, (_, n) => `entry number ${n}\n`);
  const checkout = new Pretend(lines.join(""));
  const [committed, undone] = [[...lines], [...lines]];
  const turns: number[] = [];
  for (const [index, at] of [6000, 0, 11_999, 3000, 9000, 3001].entries()) {
    const isAgents = index % 2 === 0;
    lines[at] = (isAgents ? committed : undone)[at] = `written ${index}\n`;
    if (isAgents) turns.push(checkout.step("agent", { text: lines.join("") }));
    else checkout.disk = { ...checkout.disk, text: lines.join("") };
  }
  checkout.disk = { ...checkout.disk, text: `the person's own\n${lines.join("")}` };
  checkout.step("agent", { text: lines.join("") });
  const moved = checkout.step("agent", { text: `${lines.join("")}the person's own\n` });
  expect(await checkout.planCommit({})).toMatchObject({ text: committed.join("") });
  for (const turn of [moved, ...turns]) await checkout.revert(turn);
  expect(checkout.disk.text === `${undone.join("")}the person's own\n`).toBe(true);
});
