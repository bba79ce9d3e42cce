import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import { OPERATIONS } from "./operations.js";
import { type Outcome, replay, VERDICTS } from "./replay.js";

const { values, positionals } = parseArgs({
  options: { pairs: { type: "string", default: "100" } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(values.pairs))
  throw new RangeError(`--pairs takes a whole number above 0, not "${values.pairs}".`);
const source = resolve(positionals[0] ?? ".");

isolateEnvironment();
const outcomes: Outcome[] = [];
try {
  for await (const outcome of replay(source, Number(values.pairs))) {
    outcomes.push(outcome);
    const { verdict, operation, commit, paths } = outcome;
    if (verdict !== "needless conflict" && verdict !== "silent difference") continue;
    console.log(`${verdict}: ${operation} at ${commit.slice(0, 10)} in ${JSON.stringify(paths)}`);
    process.exitCode = 1;
  }
} finally {
  await cleanUp();
}

const count = (operation: string, verdict: string): number =>
  outcomes.filter((outcome) => outcome.operation === operation && outcome.verdict === verdict).length;
const row = (operation: string): object =>
  Object.fromEntries(VERDICTS.map((verdict) => [verdict, count(operation, verdict)]));
console.table(Object.fromEntries(Object.keys(OPERATIONS).map((operation) => [operation, row(operation)])));
