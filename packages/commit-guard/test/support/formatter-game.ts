import { expect } from "vitest";
import { Pretend } from "./pretend.js";

/** What follows a statement's name, as four formatters would have it. */
export const LAYOUTS = { plain: '("x");', quoted: "('x')", spaced: '( "x" );', split: '(\n  "x",\n);' };

const ANY_LAYOUT = /\(\s*["']x["'],?\s*\);?/g;
const STATEMENT = new RegExp(String.raw`^(?:// \w+|\w+${ANY_LAYOUT.source})\n`, "gm");

type Hand = "person" | "a" | "b";

/** `at` picks a place, or a turn: the first is 0. */
export type Move =
  | [kind: "add", by: Hand, at: number]
  | [kind: "format", by: Hand, layout: keyof typeof LAYOUTS]
  | [kind: "undo" | "redo" | "commit turn", at: number]
  | [kind: "look" | "stage" | "stash or pop" | "commit -a" | "commit agents"];

const namesIn = (text: string): string[] => text.match(/^\w+(?=\()/gm) ?? [];

/**
 * A person and two agents add statements to one file, and format all of it. The person's moves are seen only by a
 * later look. The referee knows each statement by its name alone, and checks every plan after every move.
 */
export async function playFormatters(moves: Move[]): Promise<void> {
  const game = new Game();
  for (const move of moves) await game.play(move);
}

class Game {
  readonly #checkout = new Pretend("// top\n// bottom\n");
  /** Each turn with the statement that it added, if any, and the entry of its undo while that stands. */
  readonly #turns: { turn: number; name?: string; undo?: number }[] = [];
  #count = 0;

  async play([kind, by, at]: Move): Promise<void> {
    const checkout = this.#checkout;
    if (kind === "look") checkout.look();
    else if (kind === "stash or pop") checkout.stashOrPop();
    else if (checkout.isStashed) return;
    else if (kind === "add") this.#add(by, at);
    else if (kind === "format") this.#write(by, checkout.disk.text.replace(ANY_LAYOUT, LAYOUTS[at]));
    else if (kind === "stage") checkout.staged = checkout.disk.text;
    else if (kind === "commit -a") [checkout.head, checkout.staged] = [checkout.disk, undefined];
    else if (kind === "commit agents") await this.#commit(this.#turns);
    else if (kind === "commit turn")
      await this.#commit(this.#turns.filter((_, index) => index === by % this.#turns.length));
    else await this.#revert(kind, by);
    if (!checkout.isStashed) await this.#plan(this.#turns);
  }

  #add(by: Hand, at: number): void {
    const statements = this.#checkout.disk.text.match(STATEMENT) ?? [];
    const name = `${by}_wrote_${this.#count++}`;
    this.#write(
      by,
      statements.toSpliced(at % (statements.length + 1), 0, `${name}${LAYOUTS.plain}\n`).join(""),
      name,
    );
  }

  #write(by: Hand, text: string, name?: string): void {
    if (by === "person") this.#checkout.disk = { ...this.#checkout.disk, text };
    else this.#turns.push({ turn: this.#checkout.step(by, { text }), name });
  }

  /** Checks a commit of these turns, and gives it with the index that would follow. */
  async #plan(turns: { turn: number; name?: string }[]): Promise<{ commit: string; index: string }> {
    const { disk, head, staged = head.text } = this.#checkout;
    const selection = { turns: turns.map(({ turn }) => turn) };
    const [plan, index] = [
      await this.#checkout.planCommit(selection),
      await this.#checkout.planIndex(selection),
    ];
    if (plan === "conflict") throw new Error("The commit conflicts.");
    const own = turns.map(({ name }) => name);
    const expectOwnPart = (planned: string, former: string): void => {
      expectWhole(planned);
      const others = (text: string): string[] => namesIn(text).filter((name) => !own.includes(name));
      expect(others(planned)).toEqual(others(former));
    };
    expectOwnPart(plan.text, head.text);
    if (index !== "conflict") expectOwnPart(index, staged);
    const standing = namesIn(disk.text).filter((name) => own.includes(name));
    expect(namesIn(plan.text)).toEqual(expect.arrayContaining(standing));
    return { commit: plan.text, index };
  }

  async #commit(turns: { turn: number; name?: string }[]): Promise<void> {
    const checkout = this.#checkout;
    const { commit, index } = await this.#plan(turns);
    if (index === "conflict") return;
    checkout.look();
    [checkout.head, checkout.staged] = [{ ...checkout.head, text: commit }, index];
    checkout.look();
  }

  async #revert(kind: "undo" | "redo", at: number): Promise<void> {
    const checkout = this.#checkout;
    const turn = this.#turns[at % this.#turns.length];
    if (!turn || (turn.undo === undefined) !== (kind === "undo")) return;
    const others = (): string[] => namesIn(checkout.disk.text).filter((name) => name !== turn.name);
    const before = others();
    const entry = await checkout.revert(turn.turn, turn.undo);
    if (entry === "conflict") throw new Error(`The ${kind} of turn ${turn.turn} conflicts.`);
    turn.undo = kind === "undo" ? entry : undefined;
    expectWhole(checkout.disk.text);
    expect(others()).toEqual(before);
    if (turn.name) expect(namesIn(checkout.disk.text).includes(turn.name)).toBe(kind === "redo");
  }
}

/** No statement is torn, and none is there twice. */
function expectWhole(text: string): void {
  expect(text.replace(STATEMENT, "")).toBe("");
  expect(namesIn(text)).toEqual([...new Set(namesIn(text))]);
}
