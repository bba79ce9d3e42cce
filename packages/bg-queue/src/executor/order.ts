import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fault } from "@handrail/basics";
import { type Order, type SentFile, VERSION } from "../job.js";
import { childEnv, withoutPassword } from "../secrets.js";
import type { QueuedRun } from "./queued-run.js";

const MAX_INCLUDED_BYTES = 1024 * 1024;

/** All that leaves this machine, but for the commits. Throws if that would be more than the options allow. */
export async function composeOrder(run: QueuedRun): Promise<Order> {
  const { context, settings, git, prefix, url } = run;
  const { task, meta, resumed, timeoutMs, baseCommit, startCommit } = context;
  if (startCommit !== baseCommit && !settings.sendUncommitted) {
    throw fault(
      "UNCOMMITTED_EDITS",
      "The run's worktree starts with uncommitted edits, which stay on this machine unless sendUncommitted is set.",
    );
  }
  const [start, configured, files] = await Promise.all([
    git(["rev-parse", "--verify", "HEAD"]),
    git(["config", "--get", "handrail.setup"], { allowExitCodes: [1] }),
    settings.sendIncluded ? readIncluded(run) : [],
  ]);
  return {
    version: VERSION,
    task,
    meta,
    remote: withoutPassword(url),
    start,
    baseCommit,
    prefix,
    resumed,
    timeoutMs,
    setup: context.setup ?? (configured.trim() ? { command: configured } : undefined),
    retries: settings.retries,
    env: readVariables(run),
    files,
  };
}

function readVariables({ settings }: QueuedRun): Record<string, string> {
  const env = childEnv(settings.address.redis.password);
  return Object.fromEntries(
    settings.sendEnv.map((name) => {
      const value = env[name];
      if (value !== undefined) return [name, value];
      throw fault(
        "NO_VARIABLE",
        `Cannot send the variable ${name}: it is not set, or is kept from every command.`,
      );
    }),
  );
}

/** Nothing has run in this worktree, so what git does not track there is what `.worktreeinclude` brought. */
async function readIncluded({ git, top }: QueuedRun): Promise<SentFile[]> {
  const paths = (await git(["ls-files", "--others", "-z"], { cwd: top })).split("\0").filter(Boolean);
  const files: SentFile[] = [];
  let room = MAX_INCLUDED_BYTES;
  for (const path of paths) {
    const stats = await lstat(join(top, path));
    if (!stats.isFile())
      throw fault("CANNOT_SEND", `Cannot send the included ${path}: it is not a plain file.`);
    room -= stats.size;
    if (room < 0)
      throw fault("CANNOT_SEND", `With ${path}, the included files are over the 1 MiB that can be sent.`);
    files.push({
      path,
      base64: await readFile(join(top, path), "base64"),
      executable: (stats.mode & 0o100) !== 0,
    });
  }
  return files;
}
