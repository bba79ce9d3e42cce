import { setTimeout as delay } from "node:timers/promises";
import { defaultProtection, launchRepair, runRepairLoop } from "@handrail/repair-launcher";
import { runProgram, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const TIMER_MS = 100;

/** The most that a repeating timer is late while `action` runs. */
async function worstLateness(action: () => Promise<unknown>): Promise<number> {
  let last = performance.now();
  let worst = 0;
  const timer = setInterval(() => {
    const now = performance.now();
    worst = Math.max(worst, now - last - TIMER_MS);
    last = now;
  }, TIMER_MS);
  await action();
  // One more tick, so that a stall at the very end is seen too.
  await delay(TIMER_MS);
  clearInterval(timer);
  return worst;
}

async function timerLateness(): Promise<Row> {
  const cwd = tmpWorkspace();
  const ours = await worstLateness(async () => {
    const { status, error } = await launchRepair({ command: "sleep 4", prompt: "Fix it.", cwd });
    if (status !== "launched") throw new Error(error);
  });
  const baseline = { name: "idle process", value: await worstLateness(() => delay(4000)) };
  return {
    name: "worst lateness of a 100 ms timer",
    size: "4 s repair",
    unit: "ms",
    ours,
    baseline,
    target: { atMost: 10 },
  };
}

async function protectedLoop(count: number): Promise<Row> {
  const cwd = tmpWorkspace();
  for (let index = 0; index < count; index++)
    writeFiles(cwd, { [`test/${index % 50}/${index}.test.js`]: `// ${index}\n`.repeat(200) });
  const gate = "rm fixed";
  const { ours, hashing } = await medians(3, {
    ours: () =>
      time(async () => {
        const { status, message } = await runRepairLoop({
          cwd,
          gate,
          repair: "touch fixed",
          protect: defaultProtection(gate),
        });
        if (status !== "repaired") throw new Error(message);
      }),
    hashing: () =>
      time(() =>
        runProgram(
          "sh",
          ["-c", "for _ in 1 2 3 4; do find test -type f -exec sha256sum {} + | cksum; done"],
          { cwd },
        ),
      ),
  });
  const baseline = { name: "sha256sum before and after each step", value: hashing };
  return { name: "loop of one repair", size: sizeOf(count, "protected files"), unit: "ms", ours, baseline };
}

export const suite: Suite = async function* (scale) {
  yield await timerLateness();
  yield await protectedLoop(scaled(1000, scale));
};
