import { sameContent } from "../attribute/content.js";
import type { Author } from "../attribute/line.js";
import type { Checkout } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { forCaller, shown } from "../checkout/paths.js";
import { formatPatch } from "../plan/patch.js";
import type { Changes, Conflict, Details, Presumed, Skip } from "../results.js";
import { type Plan, planCommit } from "./plan-commit.js";
import { choose, demandHeld, type Resolved } from "./selection.js";
import { withSurvey } from "./survey.js";

/** What a commit would hold now. */
export function readChanges(checkout: Checkout, wanted: Resolved): Promise<Changes> {
  return withSurvey(checkout, {}, async (survey) => {
    const selection = choose(checkout, survey.timeline, wanted);
    const plan = await planCommit(survey, { selection, withHunks: true });
    demandHeld(
      checkout,
      survey.timeline,
      { hunks: selection.hunks },
      { paths: [], hunks: plan.hunks, what: "" },
    );
    const files = plan.files.filter(({ head, commit }) => !sameContent(head, commit));
    const patches = await mapFiles(files, ({ path, head, commit }) =>
      formatPatch(shown(checkout, path), head, commit),
    );
    const conflicts = new Set(pathsOf(plan.conflicts));
    const { conflictLines, skipReasons, presumed } = explainPlan(checkout, plan);
    return {
      paths: forCaller(
        checkout,
        pathsOf(files).filter((path) => !conflicts.has(path)),
      ),
      patch: patches.join(""),
      conflicts: forCaller(checkout, conflicts),
      unclaimed: forCaller(checkout, plan.unclaimed),
      skipped: forCaller(checkout, pathsOf(plan.skipped)),
      uncertain: files.some(({ owners }) => owners.some(({ isUncertain }) => isUncertain)),
      hunks: files.flatMap(({ hunks }) => hunks),
      presumed,
      conflictLines,
      skipReasons,
    };
  });
}

/** The details of a commit's plan. */
export function explainPlan(checkout: Checkout, { files, conflicts, skipped }: Plan): Details {
  const turns = new Set(
    files.flatMap(({ owners }) => owners.flatMap(({ claims }) => claims.map(({ turn }) => turn))),
  );
  return explain(checkout, { turns: [...turns].sort((a, b) => a - b), files, conflicts, skipped });
}

/** Details as the caller gets them. */
export function explain(
  checkout: Checkout,
  found: {
    turns: number[];
    files: { path: string; owners: Author[] }[];
    conflicts: Conflict[];
    skipped: Skip[];
  },
): Details {
  const presumed = found.files.flatMap(({ path, owners }) => {
    const each = owners
      .filter(({ isPresumed }) => isPresumed)
      .map(
        ({ claims, command }): Presumed => ({
          path,
          turn: claims[0]?.turn ?? 0,
          ...(command && { command }),
        }),
      );
    return [...new Map(each.map((one) => [`${one.turn} ${one.command}`, one])).values()];
  });
  const forOutside = <T extends { path: string }>(items: T[]): T[] =>
    items
      .map((item) => ({ ...item, path: shown(checkout, item.path) }))
      .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  return {
    turns: found.turns,
    conflictLines: forOutside(found.conflicts),
    skipReasons: forOutside(found.skipped),
    presumed: forOutside(presumed),
  };
}

/** The path of each item. */
export function pathsOf(items: readonly { path: string }[]): string[] {
  return items.map(({ path }) => path);
}

/** The field `presumed` of a result, which is there only when it is not empty. */
export function presumedIn({ presumed }: Details): { presumed?: string[] } {
  return presumed.length > 0 ? { presumed: [...new Set(pathsOf(presumed))] } : {};
}
