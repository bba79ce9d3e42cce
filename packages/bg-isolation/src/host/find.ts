import { homedir } from "node:os";
import { isInside, messageOf, realPath } from "@handrail/basics";
import type { ListOptions } from "../api/options.js";
import type { RunInfo } from "../api/results.js";
import type { Run } from "../journal/run.js";
import type { Host } from "./host.js";
import { lookAround } from "./recover.js";
import { reportRuns } from "./report.js";
import { otherStateDirs } from "./shared-dirs.js";
import { findWhereabouts } from "./whereabouts.js";

/** The runs that `options` ask for, oldest first. */
export async function listRuns(host: Host, { all, checkout }: ListOptions): Promise<RunInfo[]> {
  const [isWanted] = await Promise.all([folderTest(host, { all, checkout }), lookAround(host)]);
  const others = all || checkout ? await neighboursOf(host) : [];
  let runs = await host.journal.allRuns();
  for (const other of others) runs = runs.concat(await other.journal.allRuns());
  const isListed = ({ phase, cwd, parent }: Run): boolean =>
    phase !== "opening" && (isWanted(cwd) || (parent !== undefined && isWanted(parent.cwd)));
  const listed = runs.filter(isListed);
  return reportRuns(others.length > 0 ? listed.sort((a, b) => a.createdAt - b.createdAt) : listed);
}

/** The host whose journal has this run: a neighbour, or else `host` itself. */
export async function hostOf(host: Host, runId: string): Promise<Host> {
  if (!host.options.shared || host.live.done(runId)) return host;
  await host.journal.refresh();
  if (await host.journal.find(runId)) return host;
  for (const other of await neighboursOf(host)) if (await other.journal.find(runId)) return other;
  return host;
}

async function folderTest(host: Host, { all, checkout }: ListOptions): Promise<(cwd: string) => boolean> {
  const workspace = await host.workspace();
  if (!checkout || all) return (cwd) => all === true || cwd === workspace;
  const { root } = (await findWhereabouts(workspace)).checkout;
  // A home folder under version control is not one project.
  const top = isInside(root, await realPath(homedir())) ? workspace : root;
  // A long journal has few workspaces.
  const verdicts = new Map<string, boolean>();
  return (cwd) => {
    const verdict = verdicts.get(cwd) ?? isInside(top, cwd);
    verdicts.set(cwd, verdict);
    return verdict;
  };
}

/** The user's other state directories, up to date. One that cannot be read must not hide the rest. */
async function neighboursOf(host: Host): Promise<Host[]> {
  const neighbours: Host[] = [];
  for (const stateDir of host.options.shared ? await otherStateDirs(host.stateDir) : []) {
    const other = host.neighbour(stateDir);
    await lookAround(other).then(
      () => neighbours.push(other),
      (error: unknown) => host.noticeOnce(`The runs in ${stateDir} are left out: ${messageOf(error)}`),
    );
  }
  return neighbours;
}
