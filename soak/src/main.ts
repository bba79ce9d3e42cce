import { parseArgs } from "node:util";
import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import { soak } from "./soak.js";

const KILLS_PER_CHECKOUT = 10;

const { values } = parseArgs({
  options: { kills: { type: "string", default: "500" }, seed: { type: "string", default: "1" } },
});
const [kills, firstSeed] = [wholeNumber("kills"), wholeNumber("seed")];
const killedIn: string[] = [];

// A failure skips the clean-up, which leaves its checkout to look at.
for (let seed = firstSeed; killedIn.length < kills; seed++) {
  isolateEnvironment();
  killedIn.push(...(await soak(seed, Math.min(KILLS_PER_CHECKOUT, kills - killedIn.length))));
  await cleanUp();
  console.log(`Seed ${seed} passed: ${killedIn.length} of ${kills} kills.`);
}

console.log("\nEvery promise held. The agent was killed in:");
for (const doing of [...new Set(killedIn)].sort()) {
  console.log(`${String(killedIn.filter((other) => other === doing).length).padStart(5)}  ${doing}`);
}

function wholeNumber(option: keyof typeof values): number {
  if (/^[1-9]\d*$/.test(values[option])) return Number(values[option]);
  throw new RangeError(`--${option} takes a whole number above 0, not "${values[option]}".`);
}
