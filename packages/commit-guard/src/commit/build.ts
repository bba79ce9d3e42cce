import { join } from "node:path";
import type { GitObject } from "@handrail/git-runner";
import { askGit, type Checkout, runGit } from "../checkout/checkout.js";
import { type Config, isOn } from "../checkout/conversion.js";
import { sameObject } from "../checkout/objects.js";
import type { Plan } from "../plan/plan.js";
import { writeBlobs } from "./blobs.js";
import type { Hooks } from "./hooks.js";
import { PrivateIndex } from "./index-file.js";
import { Refusal } from "./refusal.js";

/** One path of a commit that has been made, and how the real index must follow. */
export interface CommittedFile {
  path: string;
  commit: GitObject | null;
  from: GitObject | null;
  to: GitObject | null;
}

/** A commit that is on no branch yet. */
export interface Built {
  sha: string;
  subject: string;
  files: CommittedFile[];
  /** What hooks staged beyond the plan, and was kept out. */
  keptOut: string[];
}

interface Request {
  plan: Plan;
  message: string;
  config: Config;
  hooks: Hooks;
  scratch: string;
}

/** Makes the commit from a private index, without touching a ref or the real index. `undefined` if it would be empty. */
export async function buildCommit(
  checkout: Checkout,
  { plan, message, config, hooks, scratch }: Request,
): Promise<Built | undefined> {
  const index = new PrivateIndex(
    checkout,
    join(scratch, "index"),
    config.get("extensions.objectformat") === "sha256" ? 64 : 40,
  );
  const [entryOf, staged, draft] = await Promise.all([
    writeBlobs(checkout, plan.files, scratch),
    index.copyReal(plan.head),
    tidy(checkout, config, Buffer.from(message), false),
  ]);
  const files = new Map(
    plan.files.map(({ path, commit, index: { from, to } }) => [
      path,
      { path, commit: entryOf(commit), from, to: entryOf(to) },
    ]),
  );
  const unstaging = [...staged]
    .filter(([path]) => !files.has(path))
    .map(([path, { from }]) => ({ path, to: from }));
  let tree = await index.stage([
    ...unstaging,
    ...[...files.values()].map(({ path, commit }) => ({ path, to: commit })),
  ]);

  let text = draft;
  const keptOut: string[] = [];
  if (hooks.anyBefore) {
    text = await hooks.runBefore(draft, scratch, index.env);
    const own = new Set(plan.files.filter(({ whole }) => whole).map(({ path }) => path));
    const restaged = [...(await index.compareWith(tree))];
    const foreign = restaged.filter(([path]) => !own.has(path));
    for (const [path, { to }] of restaged)
      if (own.has(path)) Object.assign(files.get(path) ?? {}, { commit: to, to });
    keptOut.push(...foreign.map(([path]) => path));
    if (restaged.length > 0)
      tree = await index.stage(foreign.map(([path, { from }]) => ({ path, to: from })));
  }
  if (hooks.anyBefore || config.get("commit.cleanup") === "strip")
    text = await tidy(checkout, config, text, true);
  if (text.toString().trim() === "")
    throw new Refusal("The commit message is empty after its hooks and clean-up.");

  const changed = plan.files.flatMap(({ path, head }) => {
    const file = files.get(path) as CommittedFile;
    return sameObject(file.commit, head) ? [] : file;
  });
  if (changed.length === 0) return undefined;
  const options = [
    ...(plan.head ? ["-p", plan.head] : []),
    ...(isOn(config, "commit.gpgsign") ? ["-S"] : []),
  ];
  const sha = await askGit(checkout, ["commit-tree", ...options, tree], { input: text });
  return { sha, subject: text.toString().split("\n", 1).join().slice(0, 200), files: changed, keptOut };
}

/** Cleans a message up as `git commit -m` does. Comments go, if they are to, only after the hooks. */
async function tidy(checkout: Checkout, config: Config, input: Buffer, isFinal: boolean): Promise<Buffer> {
  const mode = config.get("commit.cleanup");
  if (mode === "verbatim") return input;
  return runGit(checkout, ["stripspace", ...(isFinal && mode === "strip" ? ["--strip-comments"] : [])], {
    input,
  });
}
