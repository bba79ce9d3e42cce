import type { Look, ProcessInfo } from "../platform/types.js";

/** A look that does not show `pids`, nor what belongs to them: their descendants, their sessions and their runs. */
export function sparing(pids: readonly number[], look: Look): Look {
  const spared = new Set(pids);
  const marks = new Set<string | undefined>();

  function spread(processes: readonly ProcessInfo[]): void {
    const byId = new Map(processes.map((info) => [info.pid, info]));
    for (let before = -1; spared.size + marks.size > before; ) {
      before = spared.size + marks.size;
      for (const { pid, parent, session, marks: its } of processes) {
        const isInTheirRun = its !== undefined && (marks.has(its.own) || marks.has(its.outer));
        if (spared.has(parent) || spared.has(session) || isInTheirRun) spared.add(pid);
        // A mark that differs from its parent's was set for a run of that parent's.
        const inherited = spared.has(parent) ? byId.get(parent)?.marks : undefined;
        if (its && inherited && its.own !== inherited.own) marks.add(its.own);
      }
    }
  }

  return async (isMember) => {
    // A process that is spared may be seen just before its run's mark is set, so it is read afresh too.
    const sighting = await look((pid) => isMember(pid) || spared.has(pid));
    spread(sighting.processes);
    return { ...sighting, processes: sighting.processes.filter(({ pid }) => !spared.has(pid)) };
  };
}
