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

/** The subject goes into the reflog by way of a command line. */
const MAX_SUBJECT_BYTES = 1000;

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

/** What to make a commit from. */
export interface Request {
  plan: Plan;
  message: string;
  config: Config;
  hooks: Hooks;
}

/** Makes the commit from a private index, without touching a ref or the real index. `undefined` if it would be empty. */
export async function buildCommit(
  checkout: Checkout,
  { plan, message, config, hooks }: Request,
  scratch: string,
): Promise<Built | undefined> {
  const idLength = config.get("extensions.objectformat") === "sha256" ? 64 : 40;
  const index = new PrivateIndex(checkout, join(scratch, "index"), idLength);
  const [entryOf, staged, draft] = await Promise.all([
    writeBlobs(checkout, plan.files, scratch),
    index.copyReal(plan.head),
    tidy(checkout, config, Buffer.from(message), false),
  ]);
  const entries = new Map([...staged].map(([path, { from }]) => [path, from]));
  for (const { path, commit } of plan.files) entries.set(path, entryOf(commit));
  const planned = await index.stage([...entries].map(([path, to]) => ({ path, to })));

  const edited = hooks.anyBefore ? await hooks.runBefore(draft, scratch, index.env) : draft;
  const needsTidying = edited !== draft || config.get("commit.cleanup") === "strip";
  const text = needsTidying ? await tidy(checkout, config, edited, true) : draft;
  if (text.toString().trim() === "") throw new Refusal("The commit message is empty after its clean-up.");

  // A hook may restage a file that is wholly the agent's. Any other could bring in the person's lines.
  const restaged = hooks.anyBefore ? await index.compareWith(planned) : new Map<string, never>();
  const own = new Set(plan.files.filter(({ whole }) => whole).map(({ path }) => path));
  const foreign = [...restaged]
    .filter(([path]) => !own.has(path))
    .map(([path, { from }]) => ({ path, to: from }));
  const tree = restaged.size > 0 ? await index.stage(foreign) : planned;

  const files = plan.files.flatMap(({ path, head, commit, index: { from, to } }): CommittedFile[] => {
    const formatted = own.has(path) ? restaged.get(path) : undefined;
    const entry = formatted
      ? { commit: formatted.to, to: formatted.to }
      : { commit: entryOf(commit), to: entryOf(to) };
    return sameObject(entry.commit, head) ? [] : [{ path, from, ...entry }];
  });
  if (files.length === 0) return undefined;
  const parent = plan.head ? ["-p", plan.head] : [];
  const signing = isOn(config, "commit.gpgsign") ? ["-S"] : [];
  const sha = await askGit(checkout, ["commit-tree", ...parent, ...signing, tree], { input: text });
  const [subject = ""] = text.toString("utf8", 0, MAX_SUBJECT_BYTES).split("\n");
  return { sha, subject, files, keptOut: foreign.map(({ path }) => path) };
}

/** Cleans a message up as `git commit -m` does. Comments go, if they are to, only after the hooks. */
async function tidy(checkout: Checkout, config: Config, input: Buffer, isFinal: boolean): Promise<Buffer> {
  const mode = config.get("commit.cleanup");
  if (mode === "verbatim") return input;
  return runGit(checkout, ["stripspace", ...(isFinal && mode === "strip" ? ["--strip-comments"] : [])], {
    input,
  });
}
