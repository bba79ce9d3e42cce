import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import type { Suite } from "./measure.js";
import { formatRow, TABLE_HEAD } from "./report.js";

const [name, scale] = process.argv.slice(2);

isolateEnvironment();
try {
  const { suite }: { suite: Suite } = await import(`./suites/${name}.js`);
  console.log(`\n### ${name}, scale ${scale}\n\n${TABLE_HEAD}`);
  for await (const row of suite(Number(scale))) console.log(formatRow(row));
} finally {
  await cleanUp();
}
