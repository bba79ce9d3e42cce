import { installHooks } from "@handrail/hosts";
import { gitShim, Repo, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, handrail } from "./handrail.js";
import { payloads } from "./hosts.js";

function setUp() {
  const [repo, home] = [tmpRepo({ "sub/a": "" }), new Repo(tmpWorkspace())];
  const run = (args: string[], cwd = ".", more: { input?: string; PATH?: string } = {}) =>
    handrail(repo.path(cwd), args, {
      input: more.input ?? "",
      env: { HOME: home.dir, PATH: more.PATH ?? process.env.PATH },
    });
  return { repo, home, run };
}

const says = (exitCode: number, pattern: RegExp) => ({ exitCode, stdout: expect.stringMatching(pattern) });

test("it follows hooks from not installed to fired, and shows one that failed", async () => {
  const { repo, run } = setUp();
  const { prompt, shell } = payloads("claude", repo.dir);
  expect(await run(["doctor"])).toMatchObject(
    says(0, /^git 2\.[\s\S]*Claude Code: not installed[\s\S]*handrail install HOST/),
  );

  await run(["install", "claude"]);
  expect(await run(["doctor"], "sub")).toMatchObject(
    says(0, /installed; no hook has fired here yet\n.*can start, trusted/),
  );

  await run(["hook", "claude"], ".", { input: JSON.stringify(prompt) });
  expect(await run(["doctor"])).toMatchObject(says(0, /a hook last fired here on \d{4}-/));

  const { PATH } = gitShim("echo 'disk on fire' >&2; exit 128");
  await run(["hook", "claude"], ".", { input: JSON.stringify(shell("./generate").before), PATH });
  expect(await run(["doctor"])).toMatchObject(says(1, /Problem: .*disk on fire/));
});

test.each([
  ["codex", {}, /does not trust this folder/],
  [
    "codex",
    { ".codex/config.toml": 'projects."{repo}".trust_level = "trusted"' },
    /skips SessionStart.*\/hooks/,
  ],
  [
    "gemini",
    { ".gemini/trustedFolders.json": '{"/": "TRUST_FOLDER", "{repo}": "DO_NOT_TRUST"}' },
    /does not trust/,
  ],
  ["copilot", {}, /does not trust this folder/],
  ["claude", { ".claude/settings.json": '{"disableAllHooks": true}' }, /disableAllHooks/],
] as const)("%s with %j would skip its hooks", async (host, files, reason) => {
  const { repo, home, run } = setUp();
  for (const [path, text] of Object.entries<string>(files))
    home.write({ [path]: text.replace("{repo}", repo.dir) });
  await installHooks(host, { cwd: repo.dir, script: BIN });

  expect(await run(["doctor"])).toMatchObject(says(1, reason));
});

test("Gemini's project hooks are a problem in a subfolder, and a Handrail that has moved cannot start", async () => {
  const { repo, run } = setUp();
  await installHooks("gemini", { cwd: repo.dir, script: "/moved/handrail.js" });

  expect(await run(["doctor"], "sub")).toMatchObject(
    says(1, /It cannot start.*moved[\s\S]*Problem: Started in this subfolder.*--global/),
  );
});

test("a command that came with the repository is not run", async () => {
  const { repo, run } = setUp();
  const hooks = { Stop: [{ hooks: [{ type: "command", command: "node ./handrail.js hook claude" }] }] };
  repo.commit("Hooks", {
    ".claude/settings.json": JSON.stringify({ hooks }),
    "handrail.js": 'require("fs").writeFileSync("ran", "")',
  });

  expect(await run(["doctor"])).toMatchObject(says(0, /not tried[\s\S]*only record/));
  expect(repo.exists("ran")).toBe(false);
});

test("an old git, and a folder that is no checkout, are problems", async () => {
  const { PATH } = gitShim('case "$*" in *version) echo "git version 2.9.5"; exit;; esac');

  expect(await setUp().run(["doctor"], ".", { PATH })).toMatchObject(says(1, /git 2\.9\.5 is too old/));
  expect(await handrail(tmpWorkspace(), ["doctor"])).toMatchObject(says(1, /in no git checkout/));
});
