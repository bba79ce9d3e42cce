import { GitCommitGuard } from "@handrail/commit-guard";
import { abridged, status, textOf } from "@handrail/review";
import type { Bot } from "../bot.js";
import type { Place } from "../telegram/place.js";

/** The places that are about to be told. A flood of /status must not become a flood of git. */
const asking = new Set<Place>();

/** The second half of /status: the dirty files, if there are any. It takes git, so the first half does not wait for it. */
export async function tellFiles(
  place: Place,
  { agent: { workspace }, outbox, lifetime }: Bot,
): Promise<void> {
  if (asking.has(place)) return;
  asking.add(place);
  try {
    const guard = new GitCommitGuard(workspace);
    if (!(await guard.inRepository())) return;
    const call = { signal: lifetime.ending };
    const { data, lines } = await status({ guard, workspace, call, by: "person", prefix: "/" });
    if (data.files.length > 0) outbox.tell(place, { code: textOf(abridged(lines)) });
  } finally {
    asking.delete(place);
  }
}
