import { spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { runProcess } from "@handrail/process-tree";
import { runProgram, startProgram, waitFor } from "@handrail/testkit";
import { execa } from "execa";
import treeKill from "tree-kill";
import { ALL_ESCAPES, Hideout } from "../../../packages/process-tree/test/fixtures/escapes.js";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const DEADLINE_MS = 200;
const GRACE_MS = 500;

/** Runs a hideout's script, and stops it in its own way when `stop` settles. */
type Supervisor = (hideout: Hideout, stop: Promise<void>) => Promise<unknown>;

const withOurs: Supervisor = ({ script, dir }, stop) => {
  const controller = new AbortController();
  void stop.then(() => controller.abort());
  return runProcess("sh", ["-c", script], { cwd: dir, signal: controller.signal });
};

const withTreeKill: Supervisor = async ({ script, dir }, stop) => {
  const { child } = startProgram("sh", ["-c", script], { cwd: dir });
  await stop;
  if (child.pid) await promisify<number, string>(treeKill)(child.pid, "SIGKILL");
};

async function escapesEnded(supervisor: Supervisor): Promise<number> {
  const hideout = new Hideout(ALL_ESCAPES);
  await supervisor(hideout, hideout.ready());
  const { length } = await hideout.survivors();
  await hideout.clear();
  return ALL_ESCAPES.length - length;
}

async function lateness(name: string, script: string, atMost: number, size: string): Promise<Row> {
  const late = async (run: () => Promise<unknown>): Promise<number> => (await time(run)) - DEADLINE_MS;
  const { ours, peer } = await medians(5, {
    ours: () => late(() => runProcess("sh", ["-c", script], { timeoutMs: DEADLINE_MS })),
    peer: () =>
      late(() =>
        execa("sh", ["-c", script], { timeout: DEADLINE_MS, forceKillAfterDelay: GRACE_MS, reject: false }),
      ),
  });
  return { name, size, unit: "ms", ours, baseline: { name: "execa", value: peer }, target: { atMost } };
}

async function* amongOthers(count: number): AsyncGenerator<Row> {
  const crowd = new AbortController();
  let isReady = false;
  const crowding = runProcess("sh", ["-c", `for _ in $(seq ${count}); do sleep 180 & done; echo; wait`], {
    signal: crowd.signal,
    onOutput: () => {
      isReady = true;
    },
  });
  try {
    await waitFor("the other processes", () => isReady);
    const size = sizeOf(count, "other processes");
    const { ours, kept, peer, bare } = await medians(100, {
      ours: () => time(() => runProcess("true")),
      kept: () => time(() => runProcess("true", [], { leftovers: "keep" })),
      peer: () => time(() => execa("true")),
      bare: () => time(() => once(spawn("true"), "close")),
    });
    yield {
      name: "supervised spawn",
      size,
      unit: "ms",
      ours,
      baseline: { name: "execa", value: peer },
      target: { ratio: 2 },
    };
    yield {
      name: "spawn that keeps leftovers",
      size,
      unit: "ms",
      ours: kept,
      baseline: { name: "bare spawn", value: bare },
    };
    yield await lateness("deadline to result, child obeys TERM", "exec sleep 60", 50, size);
    yield await lateness(
      "deadline to result, child ignores TERM",
      "trap '' TERM; exec sleep 60",
      GRACE_MS + 100,
      size,
    );
  } finally {
    crowd.abort();
    await crowding;
  }
}

async function peakMegabytes(code: string): Promise<number> {
  // `resourceUsage().maxRSS` would start from this process's size, which a child inherits.
  const status = `(await import("node:fs")).readFileSync("/proc/self/status", "utf8")`;
  const args = ["--input-type=module", "-e", `${code}; console.log(${status})`];
  const { stdout, stderr, exitCode } = await runProgram(process.execPath, args, { cwd: import.meta.dirname });
  if (exitCode !== 0) throw new Error(stderr);
  return Number(/VmHWM:\s*(\d+)/.exec(stdout)?.[1]) / 1024;
}

async function flood(mebibytes: number): Promise<Row> {
  const command = JSON.stringify(["head", ["-c", `${mebibytes}M`, "/dev/zero"]]);
  const ours = await peakMegabytes(
    `await (await import("@handrail/process-tree")).runProcess(...${command})`,
  );
  const value = await peakMegabytes(
    `await new Promise((done) => child_process.spawn(...${command}).stdout.resume().on("close", done))`,
  );
  const baseline = { name: "bare spawn that drops it", value };
  return {
    name: "peak memory",
    size: sizeOf(mebibytes, "MiB of output"),
    unit: "MB",
    ours,
    baseline,
    target: { atMost: 150 },
  };
}

export const suite: Suite = async function* (scale) {
  yield {
    name: "ways to outlive a kill that are ended",
    size: sizeOf(ALL_ESCAPES.length, "ways"),
    unit: "count",
    ours: await escapesEnded(withOurs),
    baseline: { name: "tree-kill", value: await escapesEnded(withTreeKill) },
    target: { atLeast: ALL_ESCAPES.length },
  };
  yield* amongOthers(scaled(500, scale));
  yield await flood(scaled(1024, scale));
};
