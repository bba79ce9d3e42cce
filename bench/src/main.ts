import { fork } from "node:child_process";
import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { cleanUp, tmpWorkspace } from "@handrail/testkit";

const SUITE_LIFE_MS = 30 * 60_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: "string", multiple: true, default: ["1", "10"] } },
});

const known = (await readdir(new URL("suites", import.meta.url))).map((file) => basename(file, ".ts"));
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) throw new RangeError(`No benchmark is named "${unknown}". There are: ${known.join(", ")}.`);
const badScale = values.scale.find((scale) => !(Number(scale) > 0));
if (badScale !== undefined) throw new RangeError(`--scale takes a number above 0, not "${badScale}".`);

const names = positionals.length > 0 ? positionals : known;
console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} × ${cpus()[0]?.model}`);

for (const scale of values.scale) {
  const env = { ...process.env, BENCH_SHARED_DIR: tmpWorkspace("bench") };
  for (const name of names) {
    // A process of its own for each suite: one that an earlier suite has swollen is slow to start children.
    const child = fork(new URL("run-suite.ts", import.meta.url), [name, scale], {
      env,
      timeout: SUITE_LIFE_MS,
      killSignal: "SIGKILL",
    });
    const [exitCode] = await once(child, "exit");
    if (exitCode !== 0) process.exitCode = 1;
  }
  await cleanUp();
}
