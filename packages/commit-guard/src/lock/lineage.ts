import { readFile } from "node:fs/promises";

const MAX_DEPTH = 256;

/** This process and its ancestors, nearest first. Without `/proc` that ends at the parent. */
export async function readAncestry(): Promise<number[]> {
  const pids = [process.pid];
  for (let pid = process.ppid; pid > 0 && pids.length < MAX_DEPTH; ) {
    pids.push(pid);
    const stat = await readProc(`${pid}/stat`);
    // The program's name comes before these fields, and may hold spaces and brackets.
    pid = Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[1]);
  }
  return pids;
}

/** The children that this process has now, where the system lists them. */
export async function readChildren(): Promise<number[]> {
  return (await readProc(`self/task/${process.pid}/children`)).split(" ").filter(Boolean).map(Number);
}

function readProc(path: string): Promise<string> {
  // Other systems have no /proc, and a sandbox may hide it. The environment then has to tell.
  return readFile(`/proc/${path}`, "latin1").catch(() => "");
}
