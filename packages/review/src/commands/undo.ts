import type { RedoOptions, UndoOptions, UndoResult } from "@handrail/commit-guard";
import { Consent, type Stake } from "../consent.js";
import type { Answer, Desk } from "../desk.js";
import { checkExcluded } from "../known-paths.js";
import { sayingWhatToType } from "../not-selected.js";
import { type Stop, wordUndo } from "../wording/results.js";
import { shortId } from "../wording/text.js";

/** What `undo` takes. */
export interface UndoRequest
  extends Pick<UndoOptions, "turns" | "paths" | "all" | "include" | "exclude" | "skipConflicts"> {
  /** Takes back every turn after this one. 0 is before the first. */
  to?: number;
  yes?: boolean;
}

/** Takes back the selected changes, by default the last turn's, once whoever must be asked has agreed. */
export async function undo(desk: Desk, request: UndoRequest): Promise<Answer<UndoResult | Stop>> {
  await checkExcluded(desk, request.exclude);
  return answer("undo", await sayingWhatToType("undo", desk, () => askAndUndo(desk, request)), desk);
}

/** Brings back what `undo` took. */
export async function redo(
  desk: Desk,
  request: Pick<RedoOptions, "turns" | "all" | "skipConflicts">,
): Promise<Answer<UndoResult | Stop>> {
  const result = await sayingWhatToType("redo", desk, () =>
    desk.guard.redo({ ...desk.call, ...request, explain: true }),
  );
  return answer("redo", result, desk);
}

async function askAndUndo(desk: Desk, { to, yes, ...request }: UndoRequest): Promise<UndoResult | Stop> {
  const options: UndoOptions = { ...desk.call, ...request, explain: true };
  if (to !== undefined) {
    if (request.turns) throw new RangeError("Give --turn or --to, not both.");
    options.turns = await turnsAfter(desk, to, request);
    if (options.turns.length === 0) return { status: "nothing" };
  }
  const look = async (only?: string[]): Promise<Stake> => {
    const preview = await desk.guard.previewUndo(only ? { ...options, paths: only } : options);
    if (preview.status !== "ready") return { paths: [], presumed: [], uncertain: false };
    // The agent may begin another turn during the question.
    if (preview.details?.turns.length) options.turns ??= preview.details.turns;
    return { ...preview, presumed: preview.details?.presumed ?? [] };
  };
  const stop =
    yes && desk.by !== "model" ? undefined : await new Consent(desk, "undo", yes).seek(await look(), look);
  return stop ?? desk.guard.undo(options);
}

async function turnsAfter(
  { guard, call, prefix }: Desk,
  to: number,
  { all, paths }: UndoRequest,
): Promise<number[]> {
  const everyones = await guard.history({ ...call, all: true });
  const own = all ? everyones : await guard.history(call);
  const target = everyones.find(({ turn }) => turn === to);
  if (to > (everyones[0]?.turn ?? 0))
    throw new RangeError(`There is no turn ${to}. ${prefix}log lists the turns.`);
  if (target && !own.some(({ turn }) => turn === to))
    throw new RangeError(
      `Turn ${to} is another agent's, ${shortId(target.id)}. Add --all to go back over every agent's turns.`,
    );
  const touching = paths ? await guard.history({ ...call, all, paths }) : own;
  return touching.filter(({ turn, state }) => turn > to && state !== "undone").map(({ turn }) => turn);
}

function answer(verb: "undo" | "redo", result: UndoResult | Stop, desk: Desk): Answer<UndoResult | Stop> {
  const failed = result.status !== "done" && result.status !== "nothing";
  return { data: result, lines: wordUndo(verb, result, desk), failed };
}
