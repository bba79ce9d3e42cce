import { fault } from "@handrail/basics";
import type { RunContext } from "@handrail/bg-isolation";
import { type Git, gitIn } from "../git/git.js";
import { locateRemote } from "../git/remote.js";
import { RunRefs } from "../git/run-refs.js";
import type { Link } from "../redis/connect.js";
import { childEnv } from "../secrets.js";
import type { Settings } from "./options.js";
import { TicketFile } from "./ticket.js";

/** All that the stages of one run share on this machine. */
export interface QueuedRun {
  context: RunContext;
  settings: Settings;
  link: Link;
  /** Git in the run's worktree. */
  git: Git;
  /** The worktree's top, and the workspace from there. */
  top: string;
  prefix: string;
  /** The remote's address, with any credentials. */
  url: string;
  refs: RunRefs;
  tickets: TicketFile;
}

/** Finds the run's worktree and remote. */
export async function locateRun(context: RunContext, settings: Settings): Promise<Omit<QueuedRun, "link">> {
  const { cwd, parentCwd, checkoutRoot, runId } = context;
  if (!checkoutRoot) throw fault("NO_WORKTREE", "A run on another machine needs a worktree of its own.");
  const git = gitIn(cwd, childEnv(settings.address.redis.password));
  const [folders, url] = await Promise.all([
    git(["rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix"]),
    locateRemote(git, settings.remote, { cwd: parentCwd, root: checkoutRoot }),
  ]);
  const [gitDir = "", top = "", prefix = ""] = folders.split("\n");
  const refs = new RunRefs(git, url, runId);
  return { context, settings, git, top, prefix, url, refs, tickets: new TicketFile(gitDir) };
}

/** Adds a line of ours to the run's log. */
export function remark({ context }: QueuedRun, text: string): void {
  context.log(`[handrail] ${text}\n`);
}
