import { join } from "node:path";
import type { Timeline, TurnLog } from "../../attribute/timeline/events.js";
import { readTimeline } from "../../attribute/timeline/timeline.js";
import type { Checkout } from "../../checkout/checkout.js";
import { forCaller } from "../../checkout/paths.js";
import type { Fact } from "../../log/entry.js";
import { readEntries, readFold } from "../../log/file.js";
import type { Fold } from "../../log/fold.js";
import { isRecorded, type Log, withLog } from "../../log/log.js";
import type { CheckpointOptions } from "../../options.js";
import { standingUndos } from "../../plan/undos.js";
import type { RecordSummary } from "../../results.js";
import { idsOf, turnsOf } from "../selection.js";

// Nothing here runs git.

const MAX_LABEL_CHARACTERS = 2000;

/** Starts a turn. To say the same again before any step has begun, as a doubled hook does, starts no other. */
export async function startTurn(checkout: Checkout, { label, assistant }: CheckpointOptions): Promise<void> {
  const text = label?.slice(0, MAX_LABEL_CHARACTERS);
  // Most turns follow one that changed nothing, and need no lock.
  if (await isNothingNew(checkout, { label: text, assistant })) return;
  await withLog(checkout, async (log) => {
    const current = log.fold.agents.get(checkout.id);
    const isRepeated = current?.state === "new" && current.turn === log.fold.turn && text === current.label;
    const turn = isRepeated ? log.fold.turn : log.fold.turn + 1;
    await log.append([
      { type: "turn", turn, agent: checkout.id, label: text, assistant: assistant ?? current?.assistant },
    ]);
  });
}

async function isNothingNew(checkout: Checkout, { label, assistant }: CheckpointOptions): Promise<boolean> {
  const fold = (await readFold(checkout.state))?.fold;
  if (!fold) return !label && !assistant && !(await isRecorded(checkout));
  const current = fold.agents.get(checkout.id);
  const isSameTurn =
    label === current?.label && (assistant === undefined || assistant === current?.assistant);
  const hasWorked = current?.state === "used" || fold.steps.some(({ agent }) => agent === checkout.id);
  return isSameTurn && !hasWorked;
}

/** The turn that the agent's next step belongs to, and the fact that starts it if none has. */
export function turnOf({ checkout: { id: agent }, fold }: Log): { turn: number; starts: Fact[] } {
  const current = fold.agents.get(agent);
  if (current && current.state !== "over") return { turn: current.turn, starts: [] };
  const turn = fold.turn + 1;
  return {
    turn,
    starts: [
      { type: "turn", turn, agent, label: current?.label, assistant: current?.assistant, isImplied: true },
    ],
  };
}

/** The number of the agent's latest turn. */
export async function readCurrentTurn(checkout: Checkout): Promise<number | undefined> {
  return (await foldOf(checkout))?.agents.get(checkout.id)?.turn;
}

/** Lets the agent go on with the lines of others. */
export async function adopt(checkout: Checkout, ids: readonly string[]): Promise<void> {
  const known = await foldOf(checkout);
  if (!known) return;
  const { adopted } = await readPast(checkout);
  const from = ids.filter(
    (id) =>
      id !== checkout.id &&
      (known.agents.has(id) || adopted.has(id)) &&
      !adopted.get(checkout.id)?.includes(id),
  );
  if (from.length > 0)
    await withLog(checkout, (log) => log.append([{ type: "adopted", agent: checkout.id, from }]));
}

/** The agents that may have something to show, commit, undo or redo, the most recently active first. */
export async function summarizeRecords(checkout: Checkout): Promise<RecordSummary[]> {
  const [steps = [], timeline] = [(await foldOf(checkout))?.steps, await readPast(checkout)];
  const adopters = new Map(
    [...timeline.adopted].flatMap(([id, earlier]) => earlier.map((each) => [each, id] as const)),
  );
  // A step that never ended may hide unclaimed changes. It has changed nothing yet, so it comes last.
  const open = steps.flatMap(({ turn }) => timeline.turns.get(turn) ?? []);
  const byActivity = (a: TurnLog, b: TurnLog): number =>
    (b.active?.at ?? 0) - (a.active?.at ?? 0) || (b.active?.seq ?? 0) - (a.active?.seq ?? 0);
  const latest = new Map<string, TurnLog>();
  for (const turn of [...turnsOf(timeline, {}), ...open].sort(byActivity))
    if (!latest.has(turn.agent)) latest.set(turn.agent, turn);
  return [...latest.values()].map(({ agent: id, prefix = ".", active, label, assistant }) => ({
    id,
    workspace: join(checkout.root, prefix),
    lastActivity: active?.at ?? 0,
    ...(label && { label }),
    ...(assistant && { assistant }),
    ...(adopters.has(id) && { adoptedBy: adopters.get(id) }),
  }));
}

/** The agent's turns that stand undone, the latest undo first. */
export async function readUndone(
  checkout: Checkout,
): Promise<{ turn: number; at: number; paths: string[] }[]> {
  if (!(await foldOf(checkout))?.hasUndos) return [];
  const timeline = await readPast(checkout);
  const turns = turnsOf(timeline, { agents: idsOf(timeline, checkout.id) }).flatMap(({ turn, paths }) => {
    const undos = standingUndos(timeline, turn).filter(({ written }) => written.length > 0);
    const written = undos.flatMap((undo) =>
      undo.written.filter((path) => paths.has(path) || undo.entry.turns.length === 1),
    );
    return undos.length > 0
      ? { turn, at: undos.at(-1)?.entry.at ?? 0, paths: forCaller(checkout, written) }
      : [];
  });
  return turns.sort((a, b) => b.at - a.at);
}

/** The fold, after importing what the first version stored. */
async function foldOf(checkout: Checkout): Promise<Fold | undefined> {
  const folded = await readFold(checkout.state);
  return (
    folded?.fold ?? ((await isRecorded(checkout)) ? withLog(checkout, async ({ fold }) => fold) : undefined)
  );
}

async function readPast({ state }: Checkout): Promise<Timeline> {
  return readTimeline(await readEntries(state));
}
