import { checkPath, demand } from "@handrail/basics";
import { isVerb, rewriteOptions } from "./git/verbs.js";
import { inspect } from "./inspect.js";
import type { Sighting } from "./model/scope.js";
import type { CheckOptions, Verdict } from "./types.js";
import { blockMessage } from "./verdict/message.js";
import { findSuspects } from "./verdict/suspects.js";
import { affects, type Evidence, isPlausible } from "./verdict/targets.js";

/** The first root that a git call in unreadable text may rewrite. */
async function findThreatened(
  { text, cwd }: { text: string; cwd: string },
  roots: readonly string[],
  evidence: Evidence,
): Promise<string | undefined> {
  const { words, calls } = findSuspects(text);
  // A verb that is cut short may be missing the very operand that makes it harmful.
  if (!calls.some(({ verb, args }) => !isVerb(verb) || rewriteOptions(verb, [...args, "operand"])))
    return undefined;
  for (const root of roots) if (await isPlausible(root, evidence, [cwd, ...words])) return root;
  return undefined;
}

async function judge(
  sighting: Sighting,
  roots: readonly string[],
  evidence: Evidence,
): Promise<Verdict | undefined> {
  if (sighting.kind === "commit" || sighting.kind === "git" || sighting.kind === "file") return undefined;
  const block = (root: string, certain = false): Verdict => ({
    blocked: true,
    root,
    message: blockMessage(sighting, root, certain),
  });
  if (sighting.kind === "limit") return roots[0] === undefined ? undefined : block(roots[0]);
  if (sighting.kind === "unreadable") {
    const root = await findThreatened(sighting, roots, evidence);
    return root === undefined ? undefined : block(root);
  }
  // The commonest case needs no look at the disk.
  if (roots.includes(sighting.path)) return block(sighting.path, true);
  const effects = await Promise.all(roots.map((root) => affects(root, sighting, evidence)));
  const root = roots[effects.indexOf("yes")] ?? roots[effects.indexOf("maybe")];
  return root === undefined ? undefined : block(root, effects.includes("yes"));
}

/**
 * Decides, without running any of it, whether a shell command would make git rewrite the files of a protected
 * checkout. It is a guardrail against ordinary mistakes, not a security boundary.
 */
export async function checkCommand(command: string, options: CheckOptions): Promise<Verdict> {
  const roots = options?.protectedRoots;
  demand(Array.isArray(roots), "protectedRoots", "an array of paths", roots);
  for (const root of roots) checkPath("Each of protectedRoots", root);
  const verdict = await inspect(command, options, (sighting, evidence) => judge(sighting, roots, evidence), {
    roots,
  });
  return verdict ?? { blocked: false };
}
