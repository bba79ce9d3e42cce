import { hostname } from "node:os";
import { probeProcess } from "@handrail/basics";
import { askAbout } from "./ask-system.js";
import { isFresh } from "./freshness.js";
import { readBootId, readPidNamespace, readProcess } from "./linux.js";

/** Names one process, also after its pid is used again. Plain JSON; the optional texts are Linux's. */
export interface Owner {
  pid: number;
  host: string;
  startTime?: string;
  bootId?: string;
  pidNamespace?: string;
  /** Where there is no `startTime`: a time by which the process had started, in milliseconds since 1970. */
  startedBy?: number;
}

/** `"unknown"`: the owner is on another host or in another container, or a sandbox does not let us look. */
export type OwnerStatus = "alive" | "dead" | "unknown";

const MAX_HOST_LENGTH = 64;
const MAX_PID = 2 ** 31 - 1;

let self: Owner | undefined;

/** Names this process, for a record that {@link ownerStatus} will judge later. */
export async function currentOwner(): Promise<Owner> {
  if (!self) {
    const [stat, bootId, pidNamespace] = await Promise.all([
      readProcess("self"),
      readBootId(),
      readPidNamespace(),
    ]);
    // The host goes into file names.
    const host = hostname()
      .slice(0, MAX_HOST_LENGTH)
      .replace(/[^\w.-]/g, "_");
    self = { pid: process.pid, host, startTime: stat?.startTime, bootId, pidNamespace };
    if (!stat) self.startedBy = Math.ceil(Date.now() - process.uptime() * 1000);
  }
  return { ...self };
}

/** Whether a recorded owner still runs. A zombie is dead, and so is an owner whose pid another process now has. */
export function ownerStatus(owner: Owner): Promise<OwnerStatus> {
  return statusSince(owner, undefined);
}

/** As {@link ownerStatus}, for an owner that is known to have been alive at `aliveAt`. */
export async function statusSince(owner: Owner, aliveAt: number | undefined): Promise<OwnerStatus> {
  if (!isPid(owner?.pid)) throw new TypeError(`owner.pid must be a process id, not ${owner?.pid}.`);
  const here = await currentOwner();
  // A host's name can change while it runs, so an equal boot id counts for more.
  const sameBoot = owner.bootId !== undefined && owner.bootId === here.bootId;
  if (!sameBoot && owner.host !== here.host) return "unknown";
  if (differ(owner.bootId, here.bootId)) return "dead";
  if (differ(owner.pidNamespace, here.pidNamespace)) return "unknown";
  const stat = await readProcess(owner.pid);
  if (stat ? stat.ended : probeProcess(owner.pid) === "gone") return "dead";
  if (stat && owner.startTime !== undefined) return owner.startTime === stat.startTime ? "alive" : "dead";
  // Only the system's tools can tell the owner from a later holder of its pid, and they are slow.
  const startedBy = owner.startedBy ?? aliveAt;
  if (startedBy === undefined || (owner.pid === here.pid && startedBy === here.startedBy)) return "alive";
  return isFresh(aliveAt ?? startedBy) ? "alive" : askAbout(owner.pid, startedBy);
}

/** Whether a value can be the id of one process. To `kill`, zero and below mean groups. */
export function isPid(value: number): boolean {
  return Number.isInteger(value) && value > 0 && value <= MAX_PID;
}

function differ(recorded: string | undefined, actual: string | undefined): boolean {
  return recorded !== undefined && actual !== undefined && recorded !== actual;
}
