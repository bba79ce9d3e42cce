import { within } from "../../checkout/paths.js";
import type { Reverted } from "../../log/entry.js";
import { type Author, PERSON } from "../author.js";
import type { Clash } from "../clash.js";
import { reachOf } from "../select.js";
import { neighboursIn, withCommas } from "../weave/commas.js";
import { isText } from "../weave/content.js";
import { write } from "../weave/disk.js";
import { type Line, newSplice, type Splice } from "../weave/line.js";
import { authorOfLayout, isLaidOut, layBack, onePieceTest, presentFormOf } from "../weave/variants.js";
import { allLines, compose, refresh, type Weave } from "../weave/weave.js";
import { closeClashing } from "./clashes.js";
import { findReversals } from "./reversals.js";
import { type Choice, findWays, hasChosenLayout, type Way } from "./ways.js";

/** What to undo or redo. There is an author for each turn. */
export type Order = Pick<Reverted, "selection" | "include" | "undos"> & { authors: Author[] };

/** What taking back came to in one file. */
interface TakenBack {
  clashes: Clash[];
  /** Those whose changes were taken back. */
  undone: Set<Author>;
  /** Some of the changes are no longer on disk, by another's hand. */
  isOvertaken: boolean;
}

/** Gives each line the state that it had before the order's turns, one turn after another. Lines that conflict stay. */
export function takeBack(weave: Weave, paths: string[], order: Order): TakenBack {
  const result: TakenBack = { clashes: [], undone: new Set(), isOvertaken: false };
  const isInReach = reachOf(weave, order.selection);
  const wereNeighbours = neighboursIn(weave.lines);
  for (const author of order.authors) {
    const choice = choiceOf(order, author, paths);
    const lines = allLines(weave).filter((line) => line.state.by && isInReach(line));
    const ways = findWays(weave, lines, choice);
    result.isOvertaken ||= ways.buried.size > 0;
    result.clashes.push(...closeClashing(weave, ways, choice));
    const undone = [
      ...takeBackText(weave, ways.open, author),
      ...takeBackLayout(weave, lines, choice, author),
    ];
    for (const each of undone) result.undone.add(each);
  }
  refresh(weave);
  // What the file has once held comes back as it was, right or wrong.
  if (isText(weave.onDisk) && !weave.seenAt.has(weave.onDisk.id)) {
    const textsOf = (chosen: Line[]): string[] => withCommas(weave.path, chosen, wereNeighbours);
    const mended = compose(weave, ({ state }) => state.onDisk, { textsOf });
    if (mended) write(weave, mended, order.authors.at(-1) ?? PERSON);
  }
  return result;
}

function choiceOf({ include, undos }: Order, { claims: [own] }: Author, paths: string[]): Choice {
  const isIncluded = paths.some(within(include));
  return {
    isRedo: undos !== undefined,
    isChosen({ kind, claims, undo }) {
      if (undos) return undo !== undefined && undos.includes(undo) && claims[0]?.turn === own?.turn;
      if (kind === "unclaimed") return isIncluded && claims.some(({ agent }) => agent === own?.agent);
      return undo === undefined && claims.some(({ turn }) => turn === own?.turn);
    },
  };
}

/** Sends each line its way, and gives the authors whose changes that took back. */
function takeBackText(weave: Weave, ways: Map<Line, Way>, author: Author): Author[] {
  const [splice, reversals] = [newSplice(author), findReversals(ways)];
  // A line that has been laid out needs all of its present form on disk, so those come last, the latest first.
  const rankOf = ([line, { passed }]: [Line, Way]): number =>
    isLaidOut(line) ? (passed[0]?.by?.author.seq ?? 0) : Number.MAX_SAFE_INTEGER;
  return [...ways]
    .sort((a, b) => rankOf(b) - rankOf(a))
    .flatMap(([line, { target, passed }]) => {
      if (isLaidOut(line) && !layBack(weave, line, author)) return [];
      const isReversal = reversals.has(line);
      line.state = { onDisk: target.onDisk, by: splice, was: line.state, again: target, isReversal };
      return passed.flatMap(({ by }) => by?.author ?? []);
    });
}

/** Gives what is left the layout that it had, and gives the authors whose layout that took back. */
function takeBackLayout(weave: Weave, lines: Line[], choice: Choice, author: Author): Author[] {
  const isInOnePiece = onePieceTest(weave.lines, ({ state }) => state.onDisk);
  const whole = lines.filter((line) => hasChosenLayout(line, choice) && isInOnePiece(presentFormOf(line)));
  return whole.flatMap((line) => {
    const splice = line.state.by as Splice;
    return hasChosenLayout(line, choice) && layBack(weave, line, author) ? authorOfLayout(splice) : [];
  });
}
