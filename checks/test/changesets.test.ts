import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import type { Repo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { freshCopy } from "./fresh-copy.js";
import { succeed } from "./npm.js";
import { PUBLIC_APPS, PUBLIC_PACKAGES, ROOT, readJson } from "./workspaces.js";

const RELEASED = [...PUBLIC_PACKAGES, ...PUBLIC_APPS];

/** Runs `changeset version` in a copy, and returns the folders of the packages whose version it changed. */
async function bumpedIn(copy: Repo): Promise<string[]> {
  symlinkSync(join(ROOT, "node_modules"), copy.path("node_modules"));
  await succeed(join(ROOT, "node_modules/.bin/changeset"), ["version"], copy.dir);
  const versionOf = (dir: string) => readJson(copy.path(relative(ROOT, dir), "package.json")).version;
  return RELEASED.filter(({ dir, manifest }) => versionOf(dir) !== manifest.version).map(
    ({ folder }) => folder,
  );
}

test("a changeset for one package bumps that package alone", async () => {
  const copy = freshCopy();
  for (const file of readdirSync(copy.path(".changeset"))) {
    if (file.endsWith(".md")) rmSync(copy.path(".changeset", file));
  }
  copy.write({ ".changeset/one.md": '---\n"@handrail/session-store": patch\n---\n\nA fix.\n' });

  expect(await bumpedIn(copy)).toEqual(["session-store"]);
});

test("the pending changesets apply, and give every package a first version", async () => {
  const unreleased = RELEASED.filter(({ manifest }) => manifest.version === "0.0.0").map(
    ({ folder }) => folder,
  );

  expect(await bumpedIn(freshCopy())).toEqual(expect.arrayContaining(unreleased));
});
