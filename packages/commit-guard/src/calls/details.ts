import { type Author, turnsClaimed } from "../attribute/author.js";
import type { Checkout } from "../checkout/checkout.js";
import { byPath, pathsOf, shown } from "../checkout/paths.js";
import type { Plan } from "../plan/plans.js";
import type { Conflict, Details, Presumed, Skip } from "../results.js";

/** The details of a commit's plan. */
export function explainPlan(checkout: Checkout, { files, conflicts, skipped }: Plan): Details {
  const turns = turnsClaimed(files.flatMap(({ owners }) => owners));
  return explain(checkout, { turns, files, conflicts, skipped });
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
    items.map((item) => ({ ...item, path: shown(checkout, item.path) })).sort(byPath);
  return {
    turns: found.turns,
    conflictLines: forOutside(found.conflicts),
    skipReasons: forOutside(found.skipped),
    presumed: forOutside(presumed),
  };
}

/** The field `presumed` of a result, which is there only when it is not empty. */
export function presumedIn({ presumed }: Details): { presumed?: string[] } {
  return presumed.length > 0 ? { presumed: [...new Set(pathsOf(presumed))] } : {};
}
