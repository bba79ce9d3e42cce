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
  // Aborts with the error of the first of the caller's callbacks that throws.
  const callbacks = new AbortController();
  const fail = (error: unknown): undefined => void callbacks.abort(error);
  const { stdout, stderr, complaint } = connect(child, tree, plan, fail);
  const exited = exitOf(child, tree);
  try {
    plan.onSpawn?.(child.pid);
  } catch (error) {
    fail(error);
  }

  const status = await firstStop(exited, plan.timeoutMs, [plan.signal, callbacks.signal]);
  const keeps = status === "exited" && plan.leftovers === "keep";
  const spared = status === "exited" && !keeps ? await askWhatToSpare(plan).catch(fail) : undefined;
  const cleanup = await (keeps
    ? leaveRunning([stdout, stderr])
    : cleanUp(tree, spared?.length ? sparing(spared, look) : look, exited, [stdout, stderr]));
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
  if (complaint.length > 0) return { spawnError: launcherError(complaint.join(""), child.exitCode) };
  return { result: { status, exitCode: child.exitCode, signal: child.signalCode, ...output, ...cleanup } };
}

/** Writes the child's input and starts reading its output. `complaint` gets what the launcher says if it fails. */
function connect<E extends Encoding>(
  child: Child,
  tree: Tree,
  plan: RunPlan<E>,
  onCallbackError: (error: unknown) => void,
): { stdout: Capture<E>; stderr: Capture<E>; complaint: Buffer[] } {
  const stdout = new Capture("stdout", plan, onCallbackError);
  const stderr = new Capture("stderr", plan, onCallbackError);
  const complaint: Buffer[] = [];
  // Only the launcher starts its output with the tag and a colon, and only if it could not become the child.
  const startsComplaint = (chunk: Buffer): boolean =>
    stderr.bytesRead === 0 && tree.mark !== undefined && chunk.indexOf(`${tree.tag}: `) === 0;
  stdout.attach(child.stdout);
  stderr.attach(child.stderr, (chunk) => {
    if (complaint.length > 0 || startsComplaint(chunk)) complaint.push(chunk);
    return complaint.length > 0;
  });
  // A child need not read its input.
  child.stdin?.on("error", () => {}).end(plan.input);
  return { stdout, stderr, complaint };
}

function exitOf(child: Child, tree: Tree): Promise<void> {
  return new Promise((resolve) => {
    child.on("exit", () => {
      tree.exitedAt = Date.now();
      resolve();
    });
  });
}

async function askWhatToSpare<E extends Encoding>(plan: RunPlan<E>): Promise<readonly number[] | undefined> {
  return plan.spare && within(SPARE_MS, plan.spare());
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
