import { setTimeout as delay } from "node:timers/promises";
import { platform } from "../platform/index.js";
import { type Look, type Tree, WATCHDOG_NAME } from "../platform/types.js";
import { within } from "../within.js";
import { Members } from "./members.js";

const GRACE_MS = 500;
const MAX_PAUSE_MS = 20;
// Strangers blur a look too, so on a busy machine a sharp one may never come. This many must do,
// or, where looks are slow, this long without a sign of the tree.
const PATIENCE = 40;
const PATIENCE_MS = 500;

/** What ending a tree came to. */
interface Ending {
  /** The last look showed nothing of the tree alive. */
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
  let patience = PATIENCE;
  let emptySince: number | undefined;
  let targets: number[] = [];

  async function endAll(ids: Iterable<number>, force: boolean): Promise<void> {
    const ours = [...ids].filter((target) => !members.isStrangers(target));
    await Promise.all(ours.map((target) => platform.end(target, force)));
  }

  for (let round = 0; elapsed() < platform.allowanceMs; round++) {
    const afterExit = tree.exitedAt !== undefined;
    // A look that fails or hangs shows nothing, so the child is ended blind and the result is not verified.
    const looking = look((pid) => members.has(pid)).catch(() => undefined);
    const sighting = await within(platform.allowanceMs - elapsed(), looking);
    const knownBefore = members.count;
    const found = members.pick(sighting?.processes ?? [], afterExit);
    // A tree that is still forking is the likely cause of a blur.
    const hasGrown = members.count > knownBefore;
    if (round > 0 && hasGrown) patience += PATIENCE;
    const alive = found.filter((member) => member.alive);
    for (const { pid, name } of alive) if (pid !== tree.pid && name !== WATCHDOG_NAME) leftovers.add(pid);
    targets = [...new Set([...rootTargets(tree), ...members.targetsFor(found)])];

    const seemsEmpty = sighting !== undefined && alive.length === 0;
    emptySince = seemsEmpty && !hasGrown ? (emptySince ?? elapsed()) : undefined;
    const isLongEmpty = emptySince !== undefined && elapsed() - emptySince >= PATIENCE_MS;
    if (seemsEmpty && (!sighting.blurred || --patience < 0 || isLongEmpty)) {
      // Nothing was seen in these groups, and after this nothing unseen is left in them either.
      await endAll(new Set([...asked, ...targets].filter((target) => target < 0)), true);
      return { verified: true, leftovers: leftovers.size };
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

/** The child's group or the child itself, which can be signalled without any look. */
function rootTargets({ pid, ownsSession, exitedAt }: Tree): number[] {
  if (pid === undefined) return [];
  if (ownsSession) return [-pid];
  return exitedAt === undefined ? [pid] : [];
}
