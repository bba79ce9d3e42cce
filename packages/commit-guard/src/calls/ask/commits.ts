import type { Checkout } from "../../checkout/checkout.js";
import { resolveCommit } from "../../checkout/objects.js";
import type { StashEntry } from "../../results.js";
import { withSurvey } from "../survey.js";

/** Whether an agent made a commit. */
export async function isAgentsCommit(checkout: Checkout, revision: string): Promise<boolean> {
  const sha = await resolveCommit(checkout, revision);
  return sha !== null && withSurvey(checkout, {}, async ({ timeline }) => timeline.commits.has(sha));
}

/** The stash, with the owner of each entry. */
export function readStashEntries(checkout: Checkout): Promise<StashEntry[]> {
  return withSurvey(checkout, {}, async ({ timeline: { stashes, stashers } }) =>
    stashes.map(({ sha, message }, index) => {
      const { author, isPersonal } = stashers.get(sha) ?? {};
      return {
        ref: `stash@{${index}}`,
        sha,
        message,
        owner: author?.kind === "agent" && !isPersonal ? "agent" : "person",
      };
    }),
  );
}
