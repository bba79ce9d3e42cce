import { join } from "node:path";
import { PrivateIndex, type TreeChange } from "@handrail/git-runner";
import { isOn } from "@handrail/worktree-merge";
import type { Content } from "../attribute/weave/content.js";
import { askGit, type Checkout } from "../checkout/checkout.js";
import { mapFiles } from "../checkout/files.js";
import { emptyTree, sameObject, zeroId } from "../checkout/objects.js";
import { pathsOf } from "../checkout/paths.js";
import { readHidden } from "../observe/index-file.js";
import type { Plan, PlannedFile } from "../plan/plans.js";
import { writeBlobs } from "./blobs.js";
import type { Hooks } from "./hooks.js";
import type { CommittedFile } from "./journal.js";
import { draftMessage, finishMessage } from "./message.js";

/** The subject goes into the reflog by way of a command line. */
const MAX_SUBJECT_BYTES = 1000;

/** A commit that is on no branch yet. */
export interface Built {
  sha: string;
  subject: string;
  files: CommittedFile[];
  /** The files whose content it changes. */
  paths: string[];
  /** What hooks staged beyond the plan, and was kept out. */
  keptOut: string[];
}

/** What to make a commit from. */
export interface Request {
  plan: Plan;
  message: string;
  trailers: string[];
  hooks: Hooks;
  /** Called once the hooks have run. Gives the new plans of those shared files whose lines they have laid out anew. */
  replan(paths: string[]): Promise<PlannedFile[]>;
}

/** Makes the commit from a private index, without touching a ref or the real index. `undefined` if it would be empty. */
export async function buildCommit(
  checkout: Checkout,
  request: Request,
  scratch: string,
): Promise<Built | undefined> {
  const { plan, hooks } = request;
  const { config } = plan;
  const index = new PrivateIndex(checkout.git, join(scratch, "index"));
  const [files, staged, draft] = await Promise.all([
    store(checkout, plan, plan.files, scratch),
    index
      .copyFrom(join(checkout.gitDir, "index"))
      .then(() => index.compareWith(plan.head ?? emptyTree(zeroId(config)))),
    draftMessage(checkout, config, request.message, request.trailers),
  ]);
  const stage = async (undone: TreeChange[], wanted: Iterable<CommittedFile>): Promise<string> => {
    const objects = new Map(undone.map(({ path, before }) => [path, before]));
    for (const { path, commit } of wanted) objects.set(path, commit);
    await index.stage([...objects].map(([path, object]) => ({ path, object })));
    return index.writeTree();
  };
  let tree = await stage(staged, files.values());

  const edited = hooks.anyBefore ? await hooks.runBefore(draft, index.env) : draft;
  const text = await finishMessage(checkout, config, draft, edited);
  const restaged = hooks.anyBefore ? await index.compareWith(tree) : [];
  const { foreign, formatted } = await takeFromHooks(checkout, request, { files, restaged }, scratch);
  if (restaged.length > 0) tree = await stage(foreign, formatted);

  const paths = plan.files
    .filter(({ path, objects }) => !sameObject(files.get(path)?.commit, objects.head))
    .map(({ path }) => path);
  if (paths.length === 0) return undefined;
  const parent = plan.head ? ["-p", plan.head] : [];
  const signing = isOn(config, "commit.gpgsign") ? ["-S"] : [];
  const sha = await askGit(checkout, ["commit-tree", ...parent, ...signing, tree], { input: text });
  const [subject = ""] = text.toString("utf8", 0, MAX_SUBJECT_BYTES).split("\n");
  const hidden = await readHidden(checkout, sha);
  const flagged = [...files.values()].map((file) => ({ ...file, flags: hidden.get(file.path)?.flags }));
  return { sha, subject, files: flagged, paths, keptOut: pathsOf(foreign) };
}

/**
 * Takes into `files` what the hooks have staged in files that are wholly the agent's, and their layout of its lines in
 * others. Anything else is foreign, and could bring in the person's lines.
 */
async function takeFromHooks(
  checkout: Checkout,
  { plan, replan }: Request,
  { files, restaged }: { files: Map<string, CommittedFile>; restaged: TreeChange[] },
  scratch: string,
): Promise<{ foreign: TreeChange[]; formatted: CommittedFile[] }> {
  const own = new Set(pathsOf(plan.files.filter(({ isWhole }) => isWhole)));
  for (const { path, after } of restaged)
    if (own.has(path)) Object.assign(files.get(path) ?? {}, { commit: after, to: after });
  const foreign = restaged.filter(({ path }) => !own.has(path));
  const shared = pathsOf(foreign).filter((path) => files.has(path));
  const formatted = await store(checkout, plan, shared.length > 0 ? await replan(shared) : [], scratch);
  for (const [path, file] of formatted) files.set(path, file);
  return { foreign, formatted: [...formatted.values()] };
}

/** Writes the planned contents to the repository. */
async function store(
  checkout: Checkout,
  { contents }: Plan,
  files: PlannedFile[],
  scratch: string,
): Promise<Map<string, CommittedFile>> {
  const cleaned = await mapFiles(files, async ({ path, head, commit, staged, objects }) => {
    // A filter need not give the same bytes twice, so what has not changed keeps its blob.
    const toStore = async (content: Content | null): Promise<Content | null> =>
      content && objects.head && content.id === head?.id
        ? { mode: content.mode, id: objects.head.id }
        : contents.toStore(path, content);
    const next = await toStore(commit);
    return {
      path,
      commit: next,
      from: objects.index,
      to:
        staged?.id === commit?.id && next && staged ? { ...next, mode: staged.mode } : await toStore(staged),
    };
  });
  const wanted = cleaned.flatMap(({ path, commit, to }) =>
    [commit, to].map((content) => ({ path, content })),
  );
  const entryOf = await writeBlobs(checkout, wanted, scratch);
  return new Map(
    cleaned.map((file) => [file.path, { ...file, commit: entryOf(file.commit), to: entryOf(file.to) }]),
  );
}
