// Runs one scenario, on the machine under test. Arguments: its group and its name.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import { GROUPS, type Group } from "./scenarios/index.js";

const [group, name = ""] = process.argv.slice(2);
const scenario = GROUPS[group as Group][name];
if (!scenario) throw new Error(`There is no scenario "${name}" in ${group}.`);

isolateEnvironment();
appendFileSync(join(process.env.HOME ?? "", ".gitconfig"), process.env.PLATFORM_GIT_CONFIG ?? "");
try {
  await scenario();
} finally {
  await cleanUp();
}
console.log("passed");
