import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { unlessMissing } from "@handrail/basics";
import { encodePath } from "@handrail/git-runner";
import { splitLines } from "@handrail/worktree-merge";
import { Refusal } from "../../apply/refusal.js";
import { linesOf } from "../../attribute/weave/content.js";
import type { Checkout } from "../../checkout/checkout.js";
import { shown } from "../../checkout/paths.js";
import type { Plan, PlannedFile } from "../../plan/plans.js";

/** The markers of a background run's `apply`. Others may be meant, in a test or a manual, and git knows of its own. */
const MARKER = /^(?:<{7} yours|>{7} run [\da-f]{12})\r?$/m;

/** Throws if the commit would add a marker of a conflict that nobody has resolved. */
export async function refuseIfMarked(checkout: Checkout, { files }: Plan): Promise<void> {
  const places: string[] = [];
  for (const file of files) {
    const marker = addedMarker(file);
    if (marker === undefined) continue;
    // The commit lacks the person's lines, so it numbers them differently.
    const onDisk = await unlessMissing(readFile(encodePath(join(checkout.root, file.path))));
    const line = (onDisk ? splitLines(onDisk) : []).findIndex((each) => each.trimEnd() === marker) + 1;
    places.push(`${shown(checkout, file.path)}${line > 0 ? `:${line}` : ""}`);
  }
  if (places.length > 0)
    throw new Refusal(
      `There are unresolved conflict markers at ${places.join(", ")}. Resolve them, or exclude the file, then commit again.`,
    );
}

function addedMarker({ head, commit }: PlannedFile): string | undefined {
  if (!commit?.bytes?.includes("<<<<<<< ") && !commit?.bytes?.includes(">>>>>>> ")) return undefined;
  const markersOf = (lines: string[]): string[] =>
    lines.flatMap((line) => MARKER.exec(line)?.[0].trimEnd() ?? []);
  const [before, after] = [markersOf(linesOf(head)), markersOf(linesOf(commit))];
  return after.length > before.length
    ? (after.find((line) => !before.includes(line)) ?? after[0])
    : undefined;
}
