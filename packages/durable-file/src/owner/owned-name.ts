import { currentOwner, isPid, type Owner } from "./owner.js";

const OWNED_NAME = /^v1,(\d+),(\d*),([\da-f-]*),(\d*),([\w.-]*),(?:(\d+)_)?\w+$/;

/** A new file name that says who made it. A name appears whole or not at all, which content does not. */
export async function newOwnedName(): Promise<string> {
  const { pid, startTime, bootId, pidNamespace, host, startedBy } = await currentOwner();
  // Tells apart the calls and threads of one process. It need not be secret, and node:crypto is slow to load.
  const nonce = Math.random().toString(36).slice(2).padEnd(1, "0");
  // To a reader that knows nothing of the time, it is part of the nonce.
  const last = startedBy === undefined ? nonce : `${startedBy}_${nonce}`;
  return ["v1", pid, startTime, bootId, pidNamespace, host, last].join(",");
}

/** The owner in a name from {@link newOwnedName}, or `undefined` for any other name. */
export function ownerOfName(name: string): Owner | undefined {
  const [, pid, startTime, bootId, pidNamespace, host = "", startedBy] = OWNED_NAME.exec(name) ?? [];
  if (!isPid(Number(pid))) return undefined;
  return {
    pid: Number(pid),
    host,
    startTime: startTime || undefined,
    bootId: bootId || undefined,
    pidNamespace: pidNamespace || undefined,
    ...(startedBy && { startedBy: Number(startedBy) }),
  };
}
