import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { publint } from "publint";
import { beforeAll, describe, expect, test } from "vitest";
import { INSTALL_LIFE_MS, npm, succeed } from "./npm.js";
import { APPS, PUBLIC_PACKAGES, ROOT, readJson } from "./workspaces.js";

const LOCKING = ["@handrail/durable-file"];
const CROSS_SPAWN = ["cross-spawn", "isexe", "path-key", "shebang-command", "shebang-regex", "which"];
const CHILDREN = ["@handrail/process-tree", ...CROSS_SPAWN];
const GIT = ["@handrail/git-runner", ...CHILDREN];

/** All that installing a package brings. */
const BRINGS: Record<string, string[]> = {
  "process-tree": CHILDREN,
  "durable-file": LOCKING,
  "git-runner": GIT,
  "commit-guard": ["@handrail/commit-guard", ...GIT, ...LOCKING, "diff"],
  "checkout-guard": ["@handrail/checkout-guard", ...GIT, "unbash"],
  "session-store": ["@handrail/session-store", ...LOCKING, "ignore"],
  "bg-isolation": ["@handrail/bg-isolation", ...GIT, ...LOCKING, "diff", "croner"],
  "repair-launcher": ["@handrail/repair-launcher", ...CHILDREN, ...LOCKING, "picomatch"],
};

const tarballs = tmpWorkspace("tarballs");
const tarballOf = (name: string) => join(tarballs, `${name.replace("@", "").replace("/", "-")}.tgz`);

beforeAll(async () => {
  const { packageManager } = readJson(join(ROOT, "package.json"));
  const filters = [...PUBLIC_PACKAGES, ...APPS].map(({ manifest }) => `--filter=${manifest.name}`);
  await npm("npx", ["-y", packageManager, ...filters, "pack", "--out", join(tarballs, "%s.tgz")], ROOT);
}, INSTALL_LIFE_MS);

/** A user's project that has installed the named tarballs, and the names of all that came with them. */
async function installed(names: string[]) {
  const project = tmpRepo({ "package.json": "{}\n", ".gitignore": "node_modules\n" });
  await npm("npm", ["install", ...names.map(tarballOf)], project.dir);
  project.commit("Install");
  const paths = Object.keys(readJson(project.path("package-lock.json")).packages).filter(Boolean);
  return { project, brought: paths.map((path) => path.replace(/^.*node_modules\//, "")) };
}

function asCommonJs(example: string): string {
  const body = example.replace(/^import (\{[^}]*\}) from (".*");$/gm, (_, names, from) => {
    return `const ${names.replaceAll(" as ", ": ")} = require(${from});`;
  });
  return `(async () => {\n${body}\n})();\n`;
}

describe.each(PUBLIC_PACKAGES)("$folder", ({ folder, dir }) => {
  const expected = BRINGS[folder] ?? [];
  const example = /```js\n(.*?)```/s.exec(readFileSync(join(dir, "README.md"), "utf8"))?.[1] ?? "";
  let user: Awaited<ReturnType<typeof installed>>;
  beforeAll(async () => {
    user = await installed(expected.filter((name) => name.startsWith("@handrail/")));
    user.project.commit("Add the example", { "example.mjs": example, "example.cjs": asCommonJs(example) });
  }, INSTALL_LIFE_MS);

  test("brings only what it uses", () => {
    expect(user.brought.toSorted()).toEqual(expected.toSorted());
  });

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

test.each(APPS)("$folder installs alone and starts", { timeout: INSTALL_LIFE_MS }, async ({ manifest }) => {
  const { project, brought } = await installed([manifest.name]);
  const bin = project.path("node_modules/.bin", Object.keys(manifest.bin).join());

  expect(brought).toEqual([manifest.name]);
  expect(await succeed(bin, ["--version"], project.dir)).toContain(manifest.version);
  expect(await succeed(bin, ["--help"], project.dir)).toContain("Usage");
});

test.each([...PUBLIC_PACKAGES, ...APPS])("publint has nothing to say of $folder", async ({ manifest }) => {
  const tarball = new Uint8Array(readFileSync(tarballOf(manifest.name))).buffer;

  expect((await publint({ pack: { tarball } })).messages).toEqual([]);
});
