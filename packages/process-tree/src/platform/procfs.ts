import { close, open, read } from "node:fs";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { hasCode } from "@handrail/basics";
import type { ProcessInfo } from "./types.js";

const [openFd, readFd] = [promisify(open), promisify(read)];

function ifGone(error: NodeJS.ErrnoException): undefined {
  if (!hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM")) throw error;
  return undefined;
}

/** Reads a short file of /proc in two trips to the thread pool, where `readFile` takes five. */
async function readShort(path: string): Promise<string | undefined> {
  const fd = await openFd(`/proc/${path}`, "r").catch(ifGone);
  if (fd === undefined) return undefined;
  const result = await readFd(fd, Buffer.allocUnsafe(2048), 0, 2048, 0)
    .catch(ifGone)
    // Closing a file that was only read loses nothing, so neither its end nor its failure matters.
    .finally(() => close(fd, () => {}));
  return result?.buffer.toString("latin1", 0, result.bytesRead) || undefined;
}

/** The soft and hard file-lock limits of a process, as /proc spells them. */
export async function readLockLimits(pid: number | "self"): Promise<ProcessInfo["marks"]> {
  const [, own, outer] =
    /^Max file locks +(\S+) +(\S+)/m.exec((await readShort(`${pid}/limits`)) ?? "") ?? [];
  return own && outer ? { own, outer } : undefined;
}

/** Reads one process. Undefined if it is gone. */
export async function readProcess(pid: number, tag: string, mark?: string): Promise<ProcessInfo | undefined> {
  const [stat, marks] = await Promise.all([readShort(`${pid}/stat`), readLockLimits(pid)]);
  if (!stat) return undefined;
  // The name is the process's own choice, and may hold spaces and brackets.
  const nameEnd = stat.lastIndexOf(")");
  const fields = stat.slice(nameEnd + 2).split(" ");
  const field = (number: number): number => Number(fields[number - 3]);
  // A process whose first thread has ended shows as a zombie while its other threads run.
  const alive = !/[ZX]/.test(fields[0] ?? "") || field(20) > 1;
  const needsTag = alive && (mark === undefined || marks?.own !== mark);
  const environment = needsTag ? await readFile(`/proc/${pid}/environ`).catch(ifGone) : undefined;
  return {
    pid,
    parent: field(4),
    group: field(5),
    session: field(6),
    started: field(22),
    alive,
    tagged: environment?.includes(tag) ?? false,
    marks,
    name: stat.slice(stat.indexOf("(") + 1, nameEnd),
  };
}

/** A number below /proc/sys/kernel, or NaN on a kernel that does not show it. */
export async function readKernelNumber(name: "ns_last_pid" | "pid_max"): Promise<number> {
  return Number(await readShort(`sys/kernel/${name}`));
}

/** How many processes and threads the machine has started since boot, or NaN if it does not count them. */
export async function readForkCount(): Promise<number> {
  const stat = await readFile("/proc/stat", "latin1").catch(ifGone);
  return Number(/^processes (\d+)/m.exec(stat ?? "")?.[1]) || Number.NaN;
}
