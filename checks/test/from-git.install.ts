import { pathToFileURL } from "node:url";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { freshCopy } from "./fresh-copy.js";
import { INSTALL_LIFE_MS, npm, succeed } from "./npm.js";

test("npm install from git gives the three commands", { timeout: INSTALL_LIFE_MS }, async () => {
  const project = tmpRepo({ "package.json": "{}\n", ".gitignore": "node_modules\n" });
  const run = (bin: string, ...args: string[]) =>
    succeed(project.path("node_modules/.bin", bin), args, project.dir);

  await npm("npm", ["install", `git+${pathToFileURL(freshCopy().dir)}`], project.dir);

  expect(await run("minimal-agent", "--demo")).toContain("scripted");
  expect(await run("tgbot", "--help")).toContain("TELEGRAM_BOT_TOKEN");
  expect(await run("handrail", "check", "--protect", ".", "git status")).toMatch(/allowed/i);
});
