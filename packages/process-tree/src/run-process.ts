import { spawn } from "node:child_process";
import { once } from "node:events";
import { StringDecoder } from "node:string_decoder";
import { setTimeout as delay } from "node:timers/promises";
import { CappedBytes } from "./output/capped-bytes.js";
import type { Encoding, Output, RunOptions, RunResult } from "./types.js";

/** Runs a program with a deadline and bounded output, and ends its process group. */
export async function runProcess<E extends Encoding = "utf8">(
  file: string,
  args: readonly string[] = [],
  options: RunOptions<E> = {},
): Promise<RunResult<E>> {
  const { cwd, env, input, signal, terminal, timeoutMs = 600_000, maxOutputBytes = 2 ** 20 } = options;
  const kept = { stdout: new CappedBytes(maxOutputBytes), stderr: new CappedBytes(maxOutputBytes) };
  const read = (bytes: CappedBytes) => {
    const all = Buffer.concat(Object.values(bytes.read()));
    return (options.encoding === "buffer" ? all : all.toString()) as Output<E>;
  };
  const result = (status: RunResult["status"]): RunResult<E> => ({
    status,
    exitCode: null,
    signal: null,
    stdout: read(kept.stdout),
    stderr: read(kept.stderr),
    truncated: kept.stdout.truncated || kept.stderr.truncated,
    endedLeftovers: 0,
    cleanup: "skipped",
  });
  if (signal?.aborted) return result("aborted");
  const child = spawn(file, args, {
    cwd,
    env,
    detached: !terminal,
    stdio: terminal ? "inherit" : [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
  });
  if (child.pid === undefined) return { ...result("spawn-failed"), error: (await once(child, "error"))[0] };
  const target = terminal ? child.pid : -child.pid;
  child.stdin?.on("error", () => {}).end(input);
  for (const name of ["stdout", "stderr"] as const) {
    const decoder = new StringDecoder();
    child[name]?.on("data", (chunk: Buffer) => {
      const before = kept[name].truncated;
      kept[name].add(chunk);
      options.onOutput?.((options.encoding === "buffer" ? chunk : decoder.write(chunk)) as Output<E>, name);
      if (!before && kept[name].truncated) options.onTruncated?.(name);
    });
  }
  let status: RunResult["status"] = "exited";
  const end = (reason: RunResult["status"]) => {
    status = reason;
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // The group is already empty.
    }
  };
  const onAbort = () => end("aborted");
  const timer = setTimeout(() => end("timeout"), timeoutMs);
  signal?.addEventListener("abort", onAbort);
  const closed = once(child, "close");
  await once(child, "exit");
  clearTimeout(timer);
  signal?.removeEventListener("abort", onAbort);
  const keep = status === "exited" && options.leftovers === "keep";
  if (!keep) end(status);
  await Promise.race([closed, delay(200, null, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  return {
    ...result(status),
    exitCode: child.exitCode,
    signal: child.signalCode,
    cleanup: keep ? "skipped" : "verified",
  };
}
