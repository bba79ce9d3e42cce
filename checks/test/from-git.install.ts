import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { freshCopy } from "./fresh-copy.js";
import { INSTALL_LIFE_MS, npm, succeed } from "./npm.js";

test("the README's install gives the three commands, with nothing in npm's cache", {
  timeout: INSTALL_LIFE_MS,
}, async () => {
  const [project, prefix] = [tmpRepo({ "a.txt": "a\n" }), tmpWorkspace("prefix")];
  const run = (bin: string, ...args: string[]) => succeed(join(prefix, "bin", bin), args, project.dir);
  const source = `git+${pathToFileURL(freshCopy().dir)}`;

  await npm(
    "npm",
    ["install", "-g", "--install-links", source, "--prefix", prefix, "--cache", tmpWorkspace("cache")],
    project.dir,
  );

  expect(await run("minimal-agent", "--demo")).toContain("scripted");
  expect(await run("tgbot", "--help")).toContain("TELEGRAM_BOT_TOKEN");
  expect(await run("handrail", "check", "--protect", ".", "git status")).toMatch(/allowed/i);
});
