import type { GitCommitGuard } from "@handrail/commit-guard";
import { type Advice, ToolGuard } from "@handrail/tool-guard";

/** The ways on, as this agent's model and person have them. */
const ADVICE: Advice = {
  commit: "the git_commit tool",
  commitEverything: "the person's /commit --everything, which only they can type",
  undo: "the person's /undo",
  claim: "git_commit with `claim`",
};

/** What a workspace's tool calls must leave alone. */
export interface PolicyOptions {
  guard: GitCommitGuard;
  /** Checkouts whose files no command may make git rewrite. */
  protectedRoots?: readonly string[];
  /** The checkout that this code runs from. It is protected too. */
  sourceCheckout?: string | null;
  /** The workspace is a background run's worktree. */
  inRun?: boolean;
}

/** tool-guard decides what may run and records it. This only tells it where it stands, and how to give advice. */
export function policyFor(
  cwd: string,
  { guard, protectedRoots = [], sourceCheckout, inRun }: PolicyOptions,
): ToolGuard {
  const ownCode = sourceCheckout ? [{ path: sourceCheckout, setting: "--allow-self-update" }] : [];
  return new ToolGuard({
    cwd,
    commitGuard: guard,
    protectedRoots: [...protectedRoots, ...ownCode],
    inRun,
    advice: ADVICE,
  });
}

/** tool-guard loads its parts on first use. A `git pull` may have replaced our files by then, so an empty call loads them now. */
export async function loadPolicy(cwd: string): Promise<void> {
  // checkout-guard asks for this one only when it meets a git alias.
  await Promise.all([new ToolGuard({ cwd }).run({ paths: [] }, () => {}), import("@handrail/git-runner")]);
}
