import { replay } from "../../attribute/replay.js";
import type { FileLog, Timeline, TurnLog } from "../../attribute/timeline/events.js";
import { type Content, sameContent } from "../../attribute/weave/content.js";
import type { Weave } from "../../attribute/weave/weave.js";
import type { Checkout } from "../../checkout/checkout.js";
import { mapFiles } from "../../checkout/files.js";
import { byPath, forCaller, shown } from "../../checkout/paths.js";
import { type Fate, fatesOf } from "../../plan/owners.js";
import { formatPatch } from "../../plan/patch.js";
import { hadEffect, isComplete, standingUndos } from "../../plan/undos.js";
import type { Turn, TurnPatch } from "../../results.js";
import { choose, filesOf, type Resolved, turnsOf } from "../selection.js";
import { openFiles, type Survey, withSurvey } from "../survey.js";

/** What one turn did to one file, in one go. */
interface Edit {
  path: string;
  before: Content | null;
  after: Content | null;
}

/** What is known of one turn so far. */
interface Story {
  log: TurnLog;
  paths: Set<string>;
  /** Kept only where a patch is wanted. */
  edits: Edit[] | undefined;
  /** "undoable": there is something to undo, though nothing to commit. */
  fates: Set<Fate | "undoable">;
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
    const stories = new Map(
      chosenIn(timeline).map((log): [number, Story] => [
        log.turn,
        { log, paths: new Set(), edits: withPatch ? [] : undefined, fates: new Set() },
      ]),
    );
    const touched = [...pathsIn(timeline)].flatMap((path) => timeline.files.get(path) ?? []);
    const { files, contents } = await openFiles(survey, touched);
    await mapFiles(files, async (file) => {
      const weave = await replay(file, contents.loaderOf(file), ({ claims }, before, after) => {
        for (const story of claims.flatMap(({ turn }) => stories.get(turn) ?? []))
          noteEdit(story, { path: file.path, before, after });
      });
      noteFates(stories, file, weave);
    });
    return [...stories.values()].map((story) => describeTurn(survey, story));
  });
}

function noteEdit({ paths, edits }: Story, edit: Edit): void {
  for (const content of [edit.before, edit.after]) if (content) paths.add(content.path ?? edit.path);
  const last = edits?.findLast(({ path }) => path === edit.path);
  if (last && sameContent(last.after, edit.before)) last.after = edit.after;
  else edits?.push(edit);
}

function noteFates(stories: Map<number, Story>, { path, now }: FileLog, weave: Weave): void {
  for (const [turn, fates] of fatesOf(weave)) {
    const story = stories.get(turn);
    if (story?.log.paths.has(path)) story.paths.add(path);
    for (const fate of fates) story?.fates.add(now.isIgnored && fate === "uncommitted" ? "undoable" : fate);
  }
  // To have destroyed the person's lines leaves no difference, but something to undo.
  for (const { author, removed } of weave.splices)
    if (author.kind === "agent" && removed.some(({ line, state }) => line.state === state && !line.committed))
      for (const { turn } of author.claims) stories.get(turn)?.fates.add("undoable");
}

function describeTurn({ checkout, timeline }: Survey, { log, paths, edits = [], fates }: Story): TurnPatch {
  const { turn, agent: id, label, assistant, at, commands } = log;
  const patches = edits.sort(byPath).map((edit) => patchOf(checkout, edit));
  return {
    turn,
    id,
    label,
    ...(assistant && { assistant }),
    at,
    paths: forCaller(checkout, paths),
    state: stateOf(timeline, turn, fates),
    patch: patches.join(""),
    commands,
  };
}

function stateOf(timeline: Timeline, turn: number, fates: Story["fates"]): Turn["state"] {
  const undos = standingUndos(timeline, turn).filter(hadEffect);
  const hasLeftSome = undos.every((undo) => !isComplete(undo) || undo.entry.hasSkips);
  if (undos.length > 0)
    return fates.has("uncommitted") || (hasLeftSome && fates.has("committed")) ? "partly-undone" : "undone";
  if (fates.has("committed")) return fates.has("uncommitted") ? "partly-committed" : "committed";
  if (fates.has("uncommitted") || fates.has("undoable")) return "uncommitted";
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
