import type { Run, Schedule } from "./run.js";
import type { JournalState } from "./state.js";

/**
 * A journal's state with what runs have in common stored once. Each run is {@link WIDTH} numbers in `rows`: its
 * shape, task and summary by their place in a table, and its three times, each counted from the one before.
 */
export interface Compacted {
  schedules: Schedule[];
  roots: [mark: string, root: string][];
  ids: string[];
  shapes: Run[];
  texts: string[];
  rows: (number | null)[];
}

const WIDTH = 6;

/** Packs a state that has forgotten no run. */
export function compact(state: JournalState): Compacted {
  const [shapes, texts] = [new Map<string, number>(), new Map<string, number>()];
  const rows: Compacted["rows"] = [];
  let clock = 0;
  for (const run of state.runs.values()) {
    const { request, outcome, createdAt, startedAt, endedAt } = run;
    rows.push(
      placeIn(shapes, JSON.stringify(shapeOf(run))),
      placeIn(texts, request.task),
      outcome?.summary === undefined ? null : placeIn(texts, outcome.summary),
      createdAt - clock,
      startedAt === undefined ? null : startedAt - createdAt,
      endedAt === undefined ? null : endedAt - createdAt,
    );
    clock = createdAt;
  }
  return {
    schedules: [...state.schedules.values()],
    roots: [...state.roots],
    ids: [...state.runs.keys()],
    shapes: [...shapes.keys()].map((shape) => JSON.parse(shape) as Run),
    texts: [...texts.keys()],
    rows,
  };
}

/** Fills an empty state. Its runs share their unchanged parts, which is safe since folding only replaces parts. */
export function expand({ schedules, roots, ids, shapes, texts, rows }: Compacted, state: JournalState): void {
  for (const schedule of schedules) state.schedules.set(schedule.id, schedule);
  for (const [mark, root] of roots) state.roots.set(mark, root);
  let clock = 0;
  for (let index = 0; index < ids.length; index++) {
    const at = index * WIDTH;
    const shape = shapes[rows[at] as number] as Run;
    const summary = rows[at + 2] as number | null;
    const started = rows[at + 4] as number | null;
    const ended = rows[at + 5] as number | null;
    clock += rows[at + 3] as number;
    const run = { ...shape };
    run.runId = ids[index] as string;
    run.request = { ...shape.request };
    run.request.task = texts[rows[at + 1] as number] as string;
    run.outcome = shape.outcome && { ...shape.outcome };
    if (run.outcome) run.outcome.summary = summary === null ? undefined : texts[summary];
    run.createdAt = clock;
    run.startedAt = started === null ? undefined : clock + started;
    run.endedAt = ended === null ? undefined : clock + ended;
    state.hold(run);
  }
}

/** The run with its own values blanked. The fields stay, since V8 copies an object much faster than it extends one. */
function shapeOf(run: Run): Run {
  return {
    ...run,
    runId: "",
    lease: run.phase === "ended" ? "" : run.lease,
    request: { ...run.request, task: "" },
    outcome: run.outcome && { ...run.outcome, summary: "" },
    createdAt: 0,
    startedAt: 0,
    endedAt: 0,
  };
}

function placeIn(table: Map<string, number>, value: string): number {
  const place = table.get(value) ?? table.size;
  table.set(value, place);
  return place;
}
