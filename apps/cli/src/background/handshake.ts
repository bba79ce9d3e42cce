import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { probeProcess, unlessMissing } from "@handrail/basics";
import type { StartOptions, StartResult } from "@handrail/bg-isolation";
import { writeFileAtomic } from "@handrail/durable-file";
import { startDetached } from "@handrail/process-tree";
import { BIN } from "../start/bin.js";
import type { Queued } from "./queued.js";

/** What `handrail bg` asks its host process to run. */
export type RunRequest =
  (StartOptions & { command: string[]; queue?: Queued }) | { resume: string; cwd: string; queue: Queued };

/** How the start went, and what the host had to say meanwhile. */
export type Answer = StartResult & { notices?: string[] };

/** The hidden command that hosts one run. */
export const HOST_COMMAND = "host-run";

const POLL_MS = 20;

/**
 * Starts a process that outlives us to host the run, and waits for it to say whether the run started.
 * An abort ends the host, which the terminal's Ctrl-C does not reach, and then throws.
 */
export async function startHost(request: RunRequest, signal: AbortSignal): Promise<Answer> {
  const folder = await mkdtemp(join(tmpdir(), "handrail-bg-"));
  // Not in the folder: on Windows, a file that the host holds open would keep that from being removed.
  const logFile = `${folder}.log`;
  try {
    await writeFile(logFile, "", { flag: "wx", mode: 0o600 });
    await writeFile(join(folder, "request"), JSON.stringify(request), { mode: 0o600 });
    const host = await startDetached(process.execPath, [BIN, HOST_COMMAND, folder], { logFile });
    if (host.status !== "started") return { status: "failed", error: host.error.message };
    for (;;) {
      if (signal.aborted) {
        await endHost(host.pid);
        throw signal.reason;
      }
      // Looked at first, so that an answer written just before the host ended is still found.
      const alive = isRunning(host.pid);
      const answer = await readAnswer(folder);
      if (answer) return answer;
      if (!alive) {
        const output = await readFile(logFile, "utf8");
        return { status: "failed", error: `Its host process ended early. ${output}`.trim() };
      }
      await delay(POLL_MS);
    }
  } finally {
    // A temp file that stays is no reason to report a run that has started as failed.
    await Promise.allSettled([folder, logFile].map((path) => rm(path, { recursive: true, force: true })));
  }
}

/** The host's side: what it was asked to run. */
export async function readRequest(folder: string): Promise<RunRequest> {
  const request = JSON.parse(await readFile(join(folder, "request"), "utf8")) as RunRequest;
  // It may hold the queue's password.
  await rm(join(folder, "request"));
  return request;
}

/** The host's side: tells the waiting caller how the start went. */
export function sendAnswer(folder: string, result: Answer): Promise<void> {
  return writeFileAtomic(join(folder, "answer"), JSON.stringify(result), { sync: false });
}

async function readAnswer(folder: string): Promise<Answer | undefined> {
  const text = await unlessMissing(readFile(join(folder, "answer"), "utf8"));
  return text === undefined ? undefined : (JSON.parse(text) as Answer);
}

/** The host ends the set-up and removes the worktree. If the command has begun, it keeps the work so far. */
async function endHost(pid: number): Promise<void> {
  if (isRunning(pid)) process.kill(pid, "SIGTERM");
  while (isRunning(pid)) await delay(POLL_MS);
}

/** The host is our child, so Node reaps it and it cannot linger as a zombie. */
function isRunning(pid: number): boolean {
  return probeProcess(pid) === "reached";
}
