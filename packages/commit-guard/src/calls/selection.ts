import { resolvePaths } from "../arguments.js";
import type { Timeline, TurnLog } from "../attribute/timeline/events.js";
import type { Checkout } from "../checkout/checkout.js";
import { forCaller, within } from "../checkout/paths.js";
import { CommitGuardError } from "../error.js";
import type { Chosen } from "../log/entry.js";
import type { Selection } from "../options.js";

/** A caller's selection, with paths from the checkout's root. */
export type Resolved = Omit<Chosen, "agents"> & { all?: boolean; include: string[] };

/** Turns a caller's names into paths. */
export async function resolveSelection(
  checkout: Checkout,
  {
    turns,
    paths,
    hunks,
    all,
    include,
    exclude,
  }: Selection & Partial<Record<"include" | "exclude", readonly string[]>>,
): Promise<Resolved> {
  return {
    all,
    turns: turns && [...new Set(turns)],
    hunks: hunks && [...hunks],
    paths: paths && (await resolvePaths(checkout, "paths", paths)),
    include: await resolvePaths(checkout, "include", include),
    exclude: exclude && (await resolvePaths(checkout, "exclude", exclude)),
  };
}

/** An agent's id, and those whose lines it has adopted. */
export function idsOf({ adopted }: Timeline, id: string): string[] {
  const ids = new Set([id]);
  for (const each of ids) for (const earlier of adopted.get(each) ?? []) ids.add(earlier);
  return [...ids];
}

/** Says whose work a selection means. Throws for a turn that the log does not have. */
export function choose(
  { id }: Checkout,
  timeline: Timeline,
  { all, include: _, ...selection }: Resolved,
): Chosen {
  const unknown = selection.turns?.filter((turn) => !timeline.turns.has(turn)) ?? [];
  if (unknown.length > 0)
    throw new CommitGuardError(
      "NOT_SELECTED",
      `There is no turn ${unknown.join(", ")} in the history of this checkout.`,
    );
  return { ...selection, agents: all || selection.turns ? undefined : idsOf(timeline, id) };
}

/** The selection's turns in which anything happened, the latest first. */
export function turnsOf({ turns }: Timeline, selection: Chosen): TurnLog[] {
  const isChosen = ({ turn, agent }: TurnLog): boolean =>
    selection.turns?.includes(turn) ?? selection.agents?.includes(agent) ?? true;
  return [...turns.values()].filter((turn) => turn.active && isChosen(turn)).sort((a, b) => b.turn - a.turn);
}

/** A test for the files that a selection's `paths` and `exclude` leave. */
export function filesOf({ paths, exclude }: Chosen): (paths: string[]) => boolean {
  const [isNamed, isExcluded] = [within(paths ?? ["."]), within(exclude)];
  return (names) => names.some(isNamed) && !names.some(isExcluded);
}

/** Throws unless each of the named files and folders holds one of `held`, and each named hunk was found. */
export function demandHeld(
  checkout: Checkout,
  timeline: Timeline,
  named: Pick<Chosen, "paths" | "hunks">,
  held: { paths: string[]; hunks: string[]; what: string },
): void {
  const missing = named.paths?.filter((path) => !held.paths.some(within([path]))) ?? [];
  const stale = named.hunks?.filter((id) => !held.hunks.includes(id)) ?? [];
  if (stale.length > 0) {
    const message = `There is no hunk ${stale.join(", ")}: the file may have changed. Nothing was done; look at the changes again.`;
    throw new CommitGuardError("NOT_SELECTED", message);
  }
  if (missing.length === 0) return;
  const isMissing = within(missing);
  const turns = turnsOf(timeline, {})
    .filter(({ paths }) => [...paths].some(isMissing))
    .map(({ turn }) => turn);
  const paths = forCaller(checkout, missing);
  const hint =
    turns.length > 0
      ? `It was changed in turn ${turns.slice(0, 10).join(", ")}.`
      : "No agent has changed it.";
  throw new CommitGuardError(
    "NOT_SELECTED",
    `${held.what} in ${paths.join(", ")}, so nothing was done. ${hint}`,
    { paths, turns },
  );
}
