import { resolve } from "node:path";
import { fault, isInside, isWord } from "@handrail/basics";
import { checkRemote, remoteKey } from "../git/remote.js";
import { type Order, VERSION } from "../job.js";

const RUN_ID = /^[\w-]+$/;
const COMMIT_ID = /^([\da-f]{40}|[\da-f]{64})$/;

/** Throws unless this is an order that a worker can read, and whose paths stay in its worktree. */
export function checkOrder(runId: string, order: Order): void {
  if (order?.version !== VERSION) {
    throw fault(
      "JOB_REFUSED",
      `The job has version ${order?.version}, and this worker reads version ${VERSION}. Upgrade the older side.`,
    );
  }
  checkRemote("The job's remote", order.remote);
  const staysInside = (path: unknown): boolean =>
    isWord(path) && isInside(resolve("/top"), resolve("/top", path));
  const paths = [order.prefix, ...order.files.map(({ path }) => path)];
  if (!RUN_ID.test(runId) || !COMMIT_ID.test(order.start) || !paths.every(staysInside)) {
    throw fault("JOB_REFUSED", "The job's id, commit or paths are malformed.");
  }
}

/** The address by which to reach a job's remote: the worker's own spelling, which may hold credentials. */
export function servedAddress(remote: string, remotes: string[] | undefined): string {
  const address = remotes ? remotes.find((served) => remoteKey(served) === remoteKey(remote)) : remote;
  if (address === undefined)
    throw fault("JOB_REFUSED", `The worker that took the run does not serve the remote ${remote}.`);
  return address;
}
