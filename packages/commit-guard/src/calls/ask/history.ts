import { replay } from "../../attribute/replay.js";
import type { Timeline, TurnLog } from "../../attribute/timeline/events.js";
import { type Content, sameContent } from "../../attribute/weave/content.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { forCaller, shown } from "../../checkout/paths.js";
import { fatesOf } from "../../plan/owners.js";
import { formatPatch } from "../../plan/patch.js";
import { hadEffect, isComplete, standingUndos } from "../../plan/undos.js";
import type { Turn, TurnPatch } from "../../results.js";
import { choose, filesOf, type Resolved, turnsOf } from "../selection.js";
import { openFiles, withSurvey } from "../survey.js";

/** What one turn did to one file, in one go. */
interface Edit {
  path: string;
  before: Content | null;
  after: Content | null;
}

/** The selection's turns that changed something, the latest first. */
export async function readHistory(checkout: Checkout, wanted: Resolved): Promise<Turn[]> {
  return (await readTurns(checkout, wanted, false))
    .filter(({ paths }) => paths.length > 0)
    .map(({ patch: _, commands: __, ...turn }) => turn);
}

/** One turn, with what it did at the time. */
export async function readTurn(checkout: Checkout, turn: number): Promise<TurnPatch> {
  return (await readTurns(checkout, { turns: [turn], include: [] }, true))[0] as TurnPatch;
}

function readTurns(checkout: Checkout, wanted: Resolved, withPatch: boolean): Promise<TurnPatch[]> {
  const chosenIn = (timeline: Timeline): TurnLog[] => {
    const selection = choose(checkout, timeline, wanted);
    if (selection.turns) return selection.turns.flatMap((turn) => timeline.turns.get(turn) ?? []);
    return turnsOf(timeline, selection).filter(({ paths }) =>
      [...paths].some((path) => filesOf(selection)([path])),
    );
  };
  const pathsIn = (timeline: Timeline): Set<string> =>
    new Set(chosenIn(timeline).flatMap(({ paths }) => [...paths]));
  return withSurvey(checkout, { extras: pathsIn }, async (survey) => {
    const { timeline } = survey;
    const found = new Map(
      chosenIn(timeline).map((turn) => [
        turn.turn,
        { turn, paths: new Set<string>(), edits: [] as Edit[], fates: new Set<string>() },
      ]),
    );
    const { files, contents } = await openFiles(
      survey,
      [...pathsIn(timeline)].flatMap((path) => timeline.files.get(path) ?? []),
    );
    await mapFiles(files, async (file) => {
      const { path } = file;
      const weave = await replay(file, contents.loaderOf(file), ({ claims }, before, after) => {
        for (const { paths, edits } of claims.flatMap(({ turn }) => found.get(turn) ?? [])) {
          for (const content of [before, after]) if (content) paths.add(content.path ?? path);
          const last = edits.findLast((edit) => edit.path === path);
          if (last && sameContent(last.after, before)) last.after = after;
          else if (withPatch) edits.push({ path, before, after });
        }
      });
      for (const [turn, fates] of fatesOf(weave)) {
        const each = found.get(turn);
        if (each?.turn.paths.has(path)) each.paths.add(path);
        for (const fate of fates)
          each?.fates.add(file.now.isIgnored && fate === "uncommitted" ? "ignored" : fate);
      }
      // To have destroyed the person's lines leaves no difference, but something to undo.
      for (const { author, removed } of weave.splices)
        if (removed.some(({ line, state }) => line.state === state && !line.committed))
          for (const { turn } of author.kind === "agent" ? author.claims : [])
            found.get(turn)?.fates.add("ignored");
    });
    return [...found.values()].map(
      ({ turn: { turn, agent, label, assistant, at, commands }, paths, edits, fates }) => ({
        turn,
        id: agent,
        label,
        ...(assistant && { assistant }),
        at,
        paths: forCaller(checkout, paths),
        state: stateOf(timeline, turn, fates),
        patch: edits
          .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path))
          .map((edit) => patchOf(checkout, edit))
          .join(""),
        commands,
      }),
    );
  });
}

function stateOf(timeline: Timeline, turn: number, fates: Set<string>): Turn["state"] {
  const undos = standingUndos(timeline, turn).filter(hadEffect);
  const hasLeftSome = undos.every((undo) => !isComplete(undo) || undo.entry.hasSkips);
  if (undos.length > 0)
    return fates.has("uncommitted") || (hasLeftSome && fates.has("committed")) ? "partly-undone" : "undone";
  if (fates.has("committed")) return fates.has("uncommitted") ? "partly-committed" : "committed";
  if (fates.has("uncommitted") || fates.has("ignored")) return "uncommitted";
  return fates.has("unclaimed") ? "unclaimed" : "gone";
}

function patchOf(checkout: Checkout, { path, before, after }: Edit): string {
  if (sameContent(before, after)) return "";
  const [from, to] = [before, after].map((content) => shown(checkout, content?.path ?? path)) as [
    string,
    string,
  ];
  if (before && after && from !== to) return formatPatch(from, before, null) + formatPatch(to, null, after);
  return formatPatch(after ? to : from, before, after);
}
