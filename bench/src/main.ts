import { readdir } from "node:fs/promises";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import type { Suite } from "./measure.js";
import { formatRow, TABLE_HEAD } from "./report.js";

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

// One scale at a time, so that suites share the large repository of that scale.
for (const scale of values.scale.map(Number)) {
  isolateEnvironment();
  try {
    for (const name of names) {
      const { suite }: { suite: Suite } = await import(`./suites/${name}.js`);
      console.log(`\n### ${name}, scale ${scale}\n\n${TABLE_HEAD}`);
      for await (const row of suite(scale)) console.log(formatRow(row));
    }
  } finally {
    await cleanUp();
  }
}
