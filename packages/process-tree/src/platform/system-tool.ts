import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs one of the system's own process tools, which start nothing that would need supervising, for its output. */
export async function runSystemTool(file: string, args: string[], timeout: number): Promise<string> {
  const env = { ...process.env, LC_ALL: "C" };
  const limits = { timeout, killSignal: "SIGKILL", maxBuffer: 2 ** 27 } as const;
  return (await promisify(execFile)(file, args, { env, windowsHide: true, ...limits })).stdout;
}
