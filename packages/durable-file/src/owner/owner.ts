import { hostname } from "node:os";
import { codeOf } from "@handrail/basics";
import { readBootId, readPidNamespace, readProcess } from "./linux.js";

/** Names one process, also after its pid is used again. Plain JSON; the optional fields are Linux's. */
export interface Owner {
  pid: number;
  host: string;
  startTime?: string;
  bootId?: string;
  pidNamespace?: string;
}

/** `"unknown"`: the owner is on another host or in another container, where we cannot look. */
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
  }
  return { ...self };
}

/** Whether a recorded owner still runs. A zombie is dead, and so is an owner whose pid another process now has. */
export async function ownerStatus(owner: Owner): Promise<OwnerStatus> {
  if (!isPid(owner?.pid)) throw new TypeError(`owner.pid must be a process id, not ${owner?.pid}.`);
  const here = await currentOwner();
  // A host's name can change while it runs, so an equal boot id counts for more.
  const sameBoot = owner.bootId !== undefined && owner.bootId === here.bootId;
  if (!sameBoot && owner.host !== here.host) return "unknown";
  if (differ(owner.bootId, here.bootId)) return "dead";
  if (differ(owner.pidNamespace, here.pidNamespace)) return "unknown";
  const stat = await readProcess(owner.pid);
  if (!stat) return exists(owner.pid) ? "alive" : "dead";
  return stat.ended || differ(owner.startTime, stat.startTime) ? "dead" : "alive";
}

/** Whether a value can be the id of one process. To `kill`, zero and below mean groups. */
export function isPid(value: number): boolean {
  return Number.isInteger(value) && value > 0 && value <= MAX_PID;
}

function differ(recorded: string | undefined, actual: string | undefined): boolean {
  return recorded !== undefined && actual !== undefined && recorded !== actual;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
