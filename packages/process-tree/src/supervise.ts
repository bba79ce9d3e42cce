import type { RunPlan } from "./arguments/run-plan.js";
import { Capture } from "./output/capture.js";
import { drainUntilClosed, drainUntilQuiet } from "./output/drain.js";
import { platform } from "./platform/index.js";
import type { Look, Tree } from "./platform/types.js";
import { launcherError } from "./start/spawn-error.js";
import type { Child } from "./start/starter.js";
import { ENDING_MS, endTree } from "./terminate/end-tree.js";
import { firstStop } from "./terminate/first-stop.js";
import { sparing } from "./terminate/sparing.js";
import type { Encoding, RunResult } from "./types.js";
import { holdOutput } from "./watchdog/hold-output.js";
import { within } from "./within.js";

const SPARE_MS = 30_000;

type Cleanup = Pick<RunResult, "cleanup" | "endedLeftovers">;

/** What became of a child: a result, the news that it never ran, or an error from one of the caller's callbacks. */
export type Supervised<E extends Encoding> =
  { result: RunResult<E> } | { spawnError: NodeJS.ErrnoException } | { callbackError: unknown };

/** Sees a started child through: feeds it, reads it, waits for its end, and ends what is left. */
export async function supervise<E extends Encoding>(
  child: Child,
  tree: Tree,
  plan: RunPlan<E>,
): Promise<Supervised<E>> {
  const look = platform.observe(tree, true);
  const release = plan.onParentDeath === "finish" ? holdOutput(child, plan.timeoutMs ?? 0) : undefined;
  const callbacks = new AbortController();
  const stdout = new Capture("stdout", plan, (error) => callbacks.abort(error));
  const stderr = new Capture("stderr", plan, (error) => callbacks.abort(error));
  let complaint = "";

  stdout.attach(child.stdout);
  // Only the launcher starts its output with the tag and a colon, and only if it could not become the child.
  stderr.attach(child.stderr, (chunk) => {
    if (!complaint && (stderr.bytesRead > 0 || !tree.mark || chunk.indexOf(`${tree.tag}: `) !== 0))
      return false;
    complaint += chunk;
    return true;
  });
  // A child need not read its input.
  child.stdin?.on("error", () => {}).end(plan.input);
  const exited = new Promise<void>((resolve) => {
    child.on("exit", () => {
      tree.exitedAt = Date.now();
      resolve();
    });
  });

  try {
    plan.onSpawn?.(child.pid);
  } catch (error) {
    callbacks.abort(error);
  }

  const status = await firstStop(exited, plan.timeoutMs, [plan.signal, callbacks.signal]);
  const keeps = status === "exited" && plan.leftovers === "keep";
  let spared: readonly number[] = [];
  try {
    if (status === "exited" && !keeps && plan.spare) spared = (await within(SPARE_MS, plan.spare())) ?? [];
  } catch (error) {
    callbacks.abort(error);
  }
  const cleanup = await (keeps
    ? leaveRunning([stdout, stderr])
    : cleanUp(tree, spared.length > 0 ? sparing(spared, look) : look, exited, [stdout, stderr]));
  release?.();
  child.stdin?.destroy();
  // A child that could not be ended must not keep our process alive as well.
  child.unref();

  const output = {
    stdout: stdout.finish(),
    stderr: stderr.finish(),
    truncated: stdout.truncated || stderr.truncated,
  };
  if (callbacks.signal.aborted) return { callbackError: callbacks.signal.reason };
  if (complaint) return { spawnError: launcherError(complaint, child.exitCode) };
  return { result: { status, exitCode: child.exitCode, signal: child.signalCode, ...output, ...cleanup } };
}

async function leaveRunning<E extends Encoding>(streams: Capture<E>[]): Promise<Cleanup> {
  await drainUntilQuiet(streams);
  return { cleanup: "skipped", endedLeftovers: 0 };
}

async function cleanUp<E extends Encoding>(
  tree: Tree,
  look: Look,
  exited: Promise<void>,
  streams: Capture<E>[],
): Promise<Cleanup> {
  const deadline = performance.now() + ENDING_MS;
  const { verified, leftovers } = await endTree(tree, look);
  await within(deadline - performance.now(), exited);
  // A pipe that stays open is held by something that no look found.
  const closed = await drainUntilClosed(streams, deadline - performance.now());
  return { cleanup: verified && closed ? "verified" : "unverified", endedLeftovers: leftovers };
}
