import fc from "fast-check";
import { expect, test } from "vitest";
import { type Scene, scene } from "./support/scene.js";

// Every line is unique and names its writer: "base 3", "person 7", "agent 8".

const FILES = ["f", "g"];

const edit = fc.record({
  by: fc.constantFrom("person", "agent"),
  file: fc.constantFrom(...FILES),
  at: fc.nat(12),
  remove: fc.nat(1),
  insert: fc.nat(2),
  named: fc.boolean(),
});
const event = fc.constantFrom(
  "stage",
  "person commits",
  "commit",
  "commit",
  "undo",
  "redo",
  "checkpoint",
  "stash and pop",
);
const moves = fc.array(fc.oneof({ arbitrary: edit, weight: 3 }, { arbitrary: event, weight: 2 }), {
  minLength: 10,
  maxLength: 18,
});

type Edit = typeof edit extends fc.Arbitrary<infer T> ? T : never;

const split = (text: string): string[] => text.split("\n").filter(Boolean);
const persons = (lines: string[]): string[] => lines.filter((line) => line.startsWith("person")).sort();

class Game {
  #written = 0;
  readonly #everCommitted = new Set<string>();
  /** The committed lines that the person has removed from the disk. */
  readonly #removedByPerson = new Set<string>();
  /** Whether the agent's last unit may have removed a line of the person's, which an undo would then bring back. */
  #hasOverlapped = false;

  constructor(private readonly s: Scene) {}

  async edit({ by, file, at, remove, insert, named }: Edit): Promise<void> {
    const lines = split(this.s.repo.read(file));
    const added = Array.from({ length: insert }, () => `${by} ${this.#written++}`);
    const removed = lines.splice(at % (lines.length + 1), remove, ...added);
    const files = { [file]: lines.map((line) => `${line}\n`).join("") };
    if (by === "agent") {
      this.#hasOverlapped ||= persons(removed).length > 0;
      return named ? this.s.tool(files) : this.s.agent(files);
    }
    for (const line of removed) if (line.startsWith("base")) this.#removedByPerson.add(line);
    this.s.repo.write(files);
  }

  async commit(): Promise<void> {
    const [head, index, disk] = [this.#read("HEAD"), this.#read(":0"), this.#read()];
    const { conflicts } = await this.s.guard.changes();
    const { status } = await this.s.guard.commit("agent", { exclude: conflicts });
    expect(["committed", "nothing"]).toContain(status);
    const [newHead, newIndex] = [this.#read("HEAD"), this.#read(":0")];
    expect(this.#read()).toEqual(disk);
    const uncommitted = (lines: string[]): string[] => persons(lines).filter((line) => !head.includes(line));
    // An undo that brings back a committed line of the person's is a change of the agent's.
    expect(uncommitted(newHead).filter((line) => !this.#everCommitted.has(line))).toEqual([]);
    expect(newIndex).toEqual(expect.arrayContaining(uncommitted(index)));
    expect(newHead).toEqual(expect.arrayContaining(head.filter((line) => this.#removedByPerson.has(line))));
    for (const file of FILES.filter((name) => !conflicts.includes(name))) {
      const agents = split(this.s.repo.read(file)).filter((line) => line.startsWith("agent"));
      expect(split(this.s.inHead(file))).toEqual(expect.arrayContaining(agents));
    }
  }

  async reverse(call: "undo" | "redo"): Promise<void> {
    const before = persons(this.#read());
    const { status } = await this.s.guard[call]();
    const mayRemove = call === "redo" && status === "done" && this.#hasOverlapped;
    if (!mayRemove) expect(this.#read()).toEqual(expect.arrayContaining(before));
  }

  personCommits(): void {
    this.s.repo.git("commit", "-q", "--allow-empty", "-m", "person");
    for (const line of this.#read("HEAD")) this.#everCommitted.add(line);
  }

  #read(revision?: string): string[] {
    const { repo } = this.s;
    return split(
      revision
        ? repo.git("show", ...FILES.map((file) => `${revision}:${file}`))
        : FILES.map((file) => repo.read(file)).join(""),
    );
  }
}

test("no line of the person's is ever committed by us or lost, and none of the agent's is left out", {
  timeout: 600_000,
}, async () => {
  const base = (file: string): string => Array.from({ length: 8 }, (_, n) => `base ${file}${n}\n`).join("");
  const play = async (sequence: (Edit | string)[]): Promise<void> => {
    const s = scene({ f: base("f"), g: base("g") });
    const game = new Game(s);
    for (const move of [...sequence, "commit"]) {
      if (typeof move !== "string") await game.edit(move);
      else if (move === "commit") await game.commit();
      else if (move === "undo" || move === "redo") await game.reverse(move);
      else if (move === "checkpoint") await s.guard.checkpoint();
      else if (move === "stage") s.repo.git("add", "f");
      else if (move === "person commits") game.personCommits();
      else for (const command of ["git stash -q", "git stash pop -q --index || true"]) await s.agent(command);
    }
  };
  await fc.assert(fc.asyncProperty(moves, play), {
    seed: 4,
    numRuns: 12,
  });
});
