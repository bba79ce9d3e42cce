import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { publint } from "publint";
import { beforeAll, describe, expect, test } from "vitest";
import { installCommands, publicManifests, tarballName } from "../../scripts/install-commands.js";
import { INSTALL_LIFE_MS, npm, succeed } from "./npm.js";
import { PUBLIC_APPS, PUBLIC_PACKAGES, ROOT, readJson } from "./workspaces.js";

const LOCKING = ["@handrail/durable-file"];
const CHILDREN = ["@handrail/process-tree", "execa"];
const GIT = ["@handrail/git-runner", ...CHILDREN];
const OWNERS = ["@handrail/commit-guard", ...GIT, ...LOCKING, "diff"];
const SHELL = ["@handrail/checkout-guard", ...GIT, "unbash"];
const POLICY = ["@handrail/tool-guard", ...OWNERS, ...SHELL];
const RUNS = ["@handrail/bg-isolation", ...GIT, ...LOCKING, "diff", "croner"];
const SETTINGS = ["@exodus/bytes", "jsonc-parser", "smol-toml"];

/** All that installing a package brings, apart from what other people's packages bring in turn. */
const BRINGS: Record<string, string[]> = {
  "process-tree": CHILDREN,
  "durable-file": LOCKING,
  "git-runner": GIT,
  "commit-guard": OWNERS,
  "checkout-guard": SHELL,
  "session-store": ["@handrail/session-store", ...LOCKING, "@exodus/bytes", "ignore"],
  "bg-isolation": RUNS,
  "repair-launcher": ["@handrail/repair-launcher", ...CHILDREN, ...LOCKING, ...SETTINGS, "picomatch"],
  "tool-guard": POLICY,
  hosts: ["@handrail/hosts", ...POLICY, ...SETTINGS],
  "bg-queue": ["@handrail/bg-queue", ...RUNS, "bullmq", "ioredis"],
};

/** These examples need another agent's SDK, or Redis. */
const NEEDS_MORE = ["hosts", "bg-queue"];

const tarballs = tmpWorkspace("tarballs");
const tarballOf = (name: string) => join(tarballs, tarballName(name));

beforeAll(async () => {
  const { packageManager } = readJson(join(ROOT, "package.json"));
  const filters = [...PUBLIC_PACKAGES, ...PUBLIC_APPS].map(({ manifest }) => `--filter=${manifest.name}`);
  await npm("npx", ["-y", packageManager, ...filters, "pack", "--out", join(tarballs, "%s.tgz")], ROOT);
}, INSTALL_LIFE_MS);

/** A user's project after the command that `npm run tarballs` prints, and the names of what our packages brought. */
async function installed(name: string) {
  const project = tmpRepo({ "package.json": "{}\n", ".gitignore": "node_modules\n" });
  const command = installCommands(await publicManifests(ROOT), tarballs).get(name);
  await npm("npx", ["-c", command.replace(" -g ", " ")], project.dir);
  project.commit("Install");
  const { packages } = readJson(project.path("package-lock.json"));
  const ours = Object.keys(packages[""].dependencies);
  const theirs = ours.flatMap((each) => Object.keys(packages[`node_modules/${each}`].dependencies ?? {}));
  return { project, brought: new Set([...ours, ...theirs]) };
}

function asCommonJs(example: string): string {
  const body = example.replace(/^import (\{[^}]*\}) from (".*");$/gm, (_, names, from) => {
    return `const ${names.replaceAll(" as ", ": ")} = require(${from});`;
  });
  return `(async () => {\n${body}\n})();\n`;
}

describe.each(PUBLIC_PACKAGES)("$folder", ({ folder, dir, manifest }) => {
  const example = /```js\n(.*?)```/s.exec(readFileSync(join(dir, "README.md"), "utf8"))?.[1] ?? "";
  let user: Awaited<ReturnType<typeof installed>>;
  beforeAll(async () => {
    user = await installed(manifest.name);
    user.project.commit("Add the example", { "example.mjs": example, "example.cjs": asCommonJs(example) });
  }, INSTALL_LIFE_MS);

  test("brings only what it uses", () => {
    expect(user.brought).toEqual(new Set(BRINGS[folder]));
  });

  test("loads with require()", async () => {
    const script = `Object.keys(require("${manifest.name}")).length`;
    expect(Number(await succeed(process.execPath, ["-p", script], user.project.dir))).toBeGreaterThan(0);
  });

  if (NEEDS_MORE.includes(folder)) return;

  test.each(["example.mjs", "example.cjs"])("runs its README's example as %s", async (file) => {
    const copy = tmpRepo();
    copy.sh(`cp -R "${user.project.dir}/." .`);

    expect(await succeed(process.execPath, [file], copy.dir)).not.toBe("");
  });

  test("has types that resolve and fit the example", async () => {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node", "--lib", "es2023"];
    const strict = ["--noEmit", "--strict", "--checkJs", "--module", "nodenext"];

    await succeed(
      process.execPath,
      [tsc, ...strict, ...types, "example.mjs", "example.cjs"],
      user.project.dir,
    );
  });
});

test.each(PUBLIC_APPS)(
  "$folder installs alone and starts",
  { timeout: INSTALL_LIFE_MS },
  async ({ manifest }) => {
    const { project, brought } = await installed(manifest.name);
    const bin = project.path("node_modules/.bin", Object.keys(manifest.bin).join());

    expect([...brought]).toEqual([manifest.name]);
    expect(await succeed(bin, ["--version"], project.dir)).toContain(manifest.version);
    expect(await succeed(bin, ["--help"], project.dir)).toContain("Usage");
  },
);

test.each([...PUBLIC_PACKAGES, ...PUBLIC_APPS])(
  "publint has nothing to say of $folder",
  async ({ manifest }) => {
    const tarball = new Uint8Array(readFileSync(tarballOf(manifest.name))).buffer;

    expect((await publint({ pack: { tarball } })).messages).toEqual([]);
  },
);
