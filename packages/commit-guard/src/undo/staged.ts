import { type FileState, splitLines } from "@handrail/worktree-merge";
import { groupBy } from "../checkout/files.js";
import { findBlobs, readHeadMove, sameObject } from "../checkout/objects.js";
import { parentsOf, within } from "../checkout/paths.js";
import { readHead } from "../checkout/refs.js";
import { stagedByAgent } from "../snapshot/parked.js";
import { contentKey } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";
import type { Edit, Parked } from "../state/record.js";
import type { Staged } from "./restage.js";
import { loadStates } from "./states.js";

type Dropping = Pick<Edit, "path" | "before" | "after" | "unstaged"> & Partial<Pick<Edit, "heads">>;
type Drop = Dropping & { unstaged: Parked };

/** What to do about the lines that were only in the index when these edits dropped them. Writes nothing. */
export async function planRestaging(
  ledger: Ledger,
  edits: Dropping[],
): Promise<{ restage: Staged[]; lost: string[] }> {
  const plan = { restage: [] as Staged[], lost: [] as string[] };
  const drops = groupBy(await findDrops(ledger, edits), ({ path }) => path);
  if (drops.size === 0) return plan;
  const latest = [...drops.values()].flatMap((group) => group.slice(-1));
  const placeOf = await readPlaces(ledger, latest);
  const ids = latest.map(({ unstaged }) => contentKey(unstaged.version));
  const [contents, inGit] = [await ledger.store.getBlobs(ids), await findBlobs(ledger.checkout, ids)];

  for (const drop of latest) {
    const { path, unstaged } = drop;
    const id = contentKey(unstaged.version);
    const place = placeOf(drop);
    if (place === "free" && unstaged.version.kind === "blob" && (inGit.has(id) || contents.has(id)))
      plan.restage.push({
        path,
        to: unstaged.version,
        content: inGit.has(id) ? undefined : contents.get(id),
      });
    else if (place !== "restored") plan.lost.push(path);
    // The index has room for one version of a file.
    if (drops.get(path)?.some((other) => contentKey(other.unstaged.version) !== id)) plan.lost.push(path);
  }
  return plan;
}

/** The edits that dropped staged lines which were neither in HEAD nor on disk. */
async function findDrops(ledger: Ledger, edits: Dropping[]): Promise<Drop[]> {
  const candidates = edits.filter((edit): edit is Drop => edit.unstaged !== undefined);
  const versionsOf = ({ before, unstaged }: Drop) => [unstaged.version, unstaged.base, before];
  const stateOf = await loadStates(
    ledger,
    candidates.flatMap((edit) => versionsOf(edit).map((version) => ({ path: edit.path, version }))),
  );
  const drops: Drop[] = [];
  for (const edit of candidates) {
    const [staged, ...others] = await Promise.all(versionsOf(edit).map((each) => stateOf(edit.path, each)));
    const kept = new Set(others.flatMap(textsIn));
    if (!staged || textsIn(staged).some((text) => !kept.has(text))) drops.push(edit);
  }
  return drops;
}

function textsIn(state: FileState | undefined): string[] {
  if (!state || state.kind === "absent") return [];
  return splitLines(state.kind === "file" ? state.content : state.target).map((line) =>
    line.replace(/\r?\n$/, ""),
  );
}

/** "taken": staging the old version would displace what the person has staged since, or revert a commit. */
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

  return ({ path, after, unstaged }) => {
    const { kind, head = null, index = null } = entryOf.get(path) ?? {};
    if (index?.id === contentKey(unstaged.version)) return "restored";
    if (kind === "unmerged" || committed.has(path) || folders.has(path) || isBelowFile(path)) return "taken";
    const isAgents = index ? stagedByAgent(record, index.id) : after.kind === "absent";
    return sameObject(index, head) || isAgents ? "free" : "taken";
  };
}
