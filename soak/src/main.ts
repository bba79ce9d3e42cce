import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, parseArgs } from "node:util";
import { cleanUp, isolateEnvironment, TEMP_ROOT } from "@handrail/testkit";
import { soak } from "./soak.js";
import { World } from "./world/world.js";

const KILLS_PER_CHECKOUT = 20;
const MOST_FAILURES = 20;

const { values } = parseArgs({
  options: {
    kills: { type: "string", default: "1000" },
    seed: { type: "string", default: "1" },
    minutes: { type: "string", default: "600" },
  },
});
const [kills, firstSeed] = [wholeNumber("kills"), wholeNumber("seed")];
const deadline = Date.now() + wholeNumber("minutes") * 60_000;
const killedIn: string[] = [];
const deeds: World["deeds"] = [];
const failed: number[] = [];

for (let seed = firstSeed; killedIn.length < kills && Date.now() < deadline; seed++) {
  isolateEnvironment();
  const world = new World(seed);
  const before = killedIn.length;
  try {
    for await (const doing of soak(world, Math.min(KILLS_PER_CHECKOUT, kills - before))) killedIn.push(doing);
    console.log(`Seed ${seed} passed: ${killedIn.length} of ${kills} kills.`);
  } catch (error) {
    failed.push(seed);
    console.log(`Seed ${seed} FAILED, and is kept in ${keep(world, seed, error)}: ${error}`);
  }
  deeds.push(...world.deeds);
  await cleanUp();
  if (failed.length === MOST_FAILURES) break;
}

console.log("\nThe kills fell in:");
console.table(tally(killedIn.map((doing) => [doing, "kills"])));
console.log("What the person did, and during what:");
console.table(tally(deeds));
console.log(
  `${killedIn.length} kills. ${failed.length === 0 ? "Every promise held." : `Failed: seed ${failed.join(", ")}.`}`,
);
process.exitCode = failed.length === 0 ? 0 : 1;

/** Copies a failed checkout, with the story of what happened in it. */
function keep({ repo, story }: World, seed: number, error: unknown): string {
  const folder = mkdtempSync(join(TEMP_ROOT, `soak-seed-${seed}-`));
  writeFileSync(join(folder, "story.txt"), `${story.join("\n")}\n\n${inspect(error)}\n`);
  cpSync(repo.dir, join(folder, "checkout"), { recursive: true });
  return folder;
}

function tally(pairs: [row: string, column: string][]): object {
  const table: Record<string, Record<string, number>> = {};
  for (const [row, column] of pairs.toSorted())
    table[row] = { ...table[row], [column]: (table[row]?.[column] ?? 0) + 1 };
  return table;
}

function wholeNumber(option: keyof typeof values): number {
  if (/^[1-9]\d*$/.test(values[option])) return Number(values[option]);
  throw new RangeError(`--${option} takes a whole number above 0, not "${values[option]}".`);
}
