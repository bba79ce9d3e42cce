import { readFile, readlink } from "node:fs/promises";
import { tolerate } from "@handrail/basics";

// /proc is missing on other systems, may be hidden by a sandbox, and gives ESRCH for a process that just ended.
const UNAVAILABLE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ESRCH"];

/** What the kernel says of a process, or `undefined` where /proc does not show it. */
export async function readProcess(
  pid: number | "self",
): Promise<{ startTime: string; ended: boolean } | undefined> {
  const stat = await tolerate(readFile(`/proc/${pid}/stat`, "latin1"), ...UNAVAILABLE);
  // The program's name comes before these fields, and may hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ") ?? [];
  const [state, threads, startTime] = [fields[0], fields[17], fields[19]];
  if (startTime === undefined) return undefined;
  // The main thread turns zombie first, while another may still be finishing a write.
  return { startTime, ended: (state === "Z" || state === "X") && Number(threads) <= 1 };
}

/** An id that changes each time the machine starts. */
export async function readBootId(): Promise<string | undefined> {
  return (await tolerate(readFile("/proc/sys/kernel/random/boot_id", "latin1"), ...UNAVAILABLE))?.trim();
}

/** An id of the set of processes that we can see. Each container has its own. */
export async function readPidNamespace(): Promise<string | undefined> {
  return (await tolerate(readlink("/proc/self/ns/pid"), ...UNAVAILABLE))?.replace(/\D/g, "");
}
