import { groupBy } from "../checkout/files.js";
import { findBlobs, readHeadMove, sameObject } from "../checkout/objects.js";
import { parentsOf, within } from "../checkout/paths.js";
import { readHead } from "../checkout/refs.js";
import { stagedByAgent } from "../snapshot/parked.js";
import { contentKey, NO_FILE, type Version, versionOf } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit, Parked } from "../state/record.js";
import { withOwnLines } from "./own-lines.js";
import type { Staged } from "./restage.js";

type Undone = Pick<Edit, "path" | "before" | "after" | "unstaged"> & Partial<Pick<Edit, "heads">>;

/** A staged version that an edit dropped. */
interface Drop extends Pick<Undone, "path" | "heads"> {
  unstaged: Parked;
  /** The working file before the first of the edits. */
  before: Version;
  /** The working file after each of them. */
  afters: Version[];
  /** Whether this edit or a later one deleted the working file, so that a staged removal is the agent's. */
  deleted: boolean;
}

/** Which of the person's staged versions, dropped by these edits, can go back in the index. Writes nothing. */
export async function planRestaging(
  ledger: Ledger,
  edits: Undone[],
): Promise<{ restage: Staged[]; lost: string[] }> {
  const dropsByFile = [...groupBy(edits, ({ path }) => path).values()].map(dropsIn);
  // The index has room for one version of a file.
  const latest = dropsByFile.flatMap((drops) => drops.slice(-1));
  if (latest.length === 0) return { restage: [], lost: [] };
  const placeOf = await readPlaces(ledger, latest);
  const inGit = await findBlobs(ledger.checkout, latest.map(idOf));
  const pruned = await ledger.store.getBlobs(latest.map(idOf).filter((id) => !inGit.has(id)));

  const restage: Staged[] = [];
  const staged = new Map<string, string>();
  for (const drop of latest) {
    const [{ path, unstaged }, id, place] = [drop, idOf(drop), placeOf(drop)];
    if (place === "free" && unstaged.version.kind === "blob" && (inGit.has(id) || pruned.has(id)))
      restage.push({ path, to: unstaged.version, content: pruned.get(id) });
    else if (place !== "restored") continue;
    staged.set(path, id);
  }
  const leftOut = dropsByFile.flat().filter((drop) => staged.get(drop.path) !== idOf(drop));
  const lost = await withOwnLines(
    ledger,
    leftOut.map(({ path, unstaged, before }) => ({
      path,
      version: unstaged.version,
      others: [unstaged.base, before],
    })),
  );
  return { restage, lost };
}

function dropsIn(chain: Undone[]): Drop[] {
  const before = chain[0]?.before ?? NO_FILE;
  const afters = chain.map(({ after }) => after);
  const lastDeletion = afters.findLastIndex(({ kind }) => kind === "absent");
  return chain.flatMap(({ path, heads, unstaged }, position) =>
    unstaged ? { path, heads, unstaged, before, afters, deleted: position <= lastDeletion } : [],
  );
}

function idOf({ unstaged }: Drop): string {
  return contentKey(unstaged.version);
}

/** "taken": staging the old version would displace what the person may have staged since, or revert a commit. */
type Place = "restored" | "free" | "taken";

async function readPlaces(ledger: Ledger, drops: Drop[]): Promise<(drop: Drop) => Place> {
  const { checkout } = ledger;
  const paths = drops.map(({ path }) => path);
  const entries = (await checkout.git.status({ paths, signal: checkout.signal })).filter(
    ({ kind }) => kind !== "untracked",
  );
  const entryOf = new Map(entries.map((entry) => [entry.path, entry]));
  const folders = new Set(entries.flatMap(({ path }) => parentsOf(path)));
  const filesAbove = await findBlobs(
    checkout,
    paths.flatMap(parentsOf).map((parent) => `:0:${parent}`),
  );
  const isBelowFile = within([...filesAbove.keys()].map((name) => name.slice(":0:".length)));
  const head = await readHead(checkout);
  const committed = new Set<string>();
  for (const [then, group] of groupBy(drops, ({ heads }) => heads?.[0] ?? "")) {
    const own = group.map(({ path }) => path);
    const moved = (await readHeadMove(checkout, [then || null, head], own))?.keys() ?? own;
    for (const path of moved) for (const each of [path, ...parentsOf(path)]) committed.add(each);
  }
  const record = await ledger.read();
  // The person may have staged during a step, and no redo brings back lines that were only in the index.
  const occupants = drops.flatMap(({ path, unstaged, before, afters }) => {
    const index = entryOf.get(path)?.index;
    if (!index || !stagedByAgent(record, index.id)) return [];
    return { path, version: versionOf(index), others: [unstaged.base, unstaged.version, before, ...afters] };
  });
  const irreplaceable = new Set(await withOwnLines(ledger, occupants));

  return ({ path, unstaged, deleted }) => {
    const { kind, head = null, index = null } = entryOf.get(path) ?? {};
    if (index?.id === contentKey(unstaged.version)) return "restored";
    if (kind === "unmerged" || committed.has(path) || folders.has(path) || isBelowFile(path)) return "taken";
    const givesWay = index ? stagedByAgent(record, index.id) && !irreplaceable.has(path) : deleted;
    return sameObject(index, head) || givesWay ? "free" : "taken";
  };
}
