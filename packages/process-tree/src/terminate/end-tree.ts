import { setTimeout as delay } from "node:timers/promises";
import { platform } from "../platform/index.js";
import { NoListing } from "../platform/no-listing.js";
import { type Look, type Sighting, type Tree, WATCHDOG_NAME } from "../platform/types.js";
import { within } from "../within.js";
import { endBlindly, GRACE_MS, rootTargets } from "./end-blindly.js";
import { Members } from "./members.js";
import { Patience } from "./patience.js";

/** The time that ending a tree may take where looks are quick. */
export const ENDING_MS = 2000;
// However slow they are: one to find the tree, one to force it, and one to see it gone.
const MIN_LOOKS = 3;
const MAX_PAUSE_MS = 20;

/** What ending a tree came to. */
interface Ending {
  /** The last look showed nothing alive that is, or could be, the tree's. */
  verified: boolean;
  /** How many processes besides the child were found alive. */
  leftovers: number;
}

/** Ends all of a tree: look, ask, wait out the grace, force, and look again until nothing is left or time is up. */
export async function endTree(tree: Tree, look: Look): Promise<Ending> {
  const startedAt = performance.now();
  const elapsed = (): number => performance.now() - startedAt;
  const members = new Members(tree);
  const asked = new Set<number>();
  const leftovers = new Set<number>();
  const patience = new Patience();
  let targets: number[] = [];

  async function endAll(ids: Iterable<number>, force: boolean): Promise<void> {
    const ours = [...ids].filter((target) => !members.isStrangers(target));
    await Promise.all(ours.map((target) => platform.end(target, force)));
  }

  const hasTime = (round: number): boolean =>
    elapsed() < (round < MIN_LOOKS ? platform.allowanceMs : ENDING_MS);

  if (platform.endsDescendants) await endAll(rootTargets(tree), true);
  for (let round = 0; hasTime(round); round++) {
    const afterExit = tree.exitedAt !== undefined;
    const sighting = await tryLook(look, members, platform.allowanceMs - elapsed());
    if (sighting instanceof NoListing) {
      await endBlindly(tree);
      break;
    }
    const knownBefore = members.count;
    const found = members.pick(sighting?.processes ?? [], afterExit);
    const alive = found.filter((member) => member.alive);
    for (const { pid, name } of alive) if (pid !== tree.pid && name !== WATCHDOG_NAME) leftovers.add(pid);
    targets = [...new Set([...rootTargets(tree), ...members.targetsFor(found)])];

    const seemsEmpty = sighting !== undefined && alive.length === 0;
    patience.note({ seemsEmpty, hasGrown: members.count > knownBefore });
    if (seemsEmpty && (!sighting.blurred || patience.isOver)) {
      // Nothing was seen in these groups, and after this nothing unseen is left in them either.
      await endAll(new Set([...asked, ...targets].filter((target) => target < 0)), true);
      const verified = !sighting.processes.some((info) => info.suspect && info.alive);
      return { verified, leftovers: leftovers.size };
    }

    const force = elapsed() >= GRACE_MS;
    // Each is asked only once, since many programs take a second TERM as an order to skip their clean-up.
    await endAll(force ? targets : targets.filter((target) => !asked.has(target)), force);
    for (const target of targets) asked.add(target);
    if (!seemsEmpty && !sighting?.blurred) await delay(force ? 1 : Math.min(2 ** round, MAX_PAUSE_MS));
  }
  await endAll(targets, true);
  return { verified: false, leftovers: leftovers.size };
}

/** A look that fails or hangs shows nothing. The child is then ended unseen, and the result is not verified. */
function tryLook(look: Look, members: Members, limitMs: number): Promise<Sighting | NoListing | undefined> {
  const looking = look((pid) => members.has(pid));
  return within(
    limitMs,
    looking.catch((error) => (error instanceof NoListing ? error : undefined)),
  );
}
