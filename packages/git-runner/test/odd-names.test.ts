import { mkdirSync, writeFileSync } from "node:fs";
import { tmpRepo } from "@handrail/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodePath, encodePath, literalPathspec, literalPathspecs, SpawnGitRunner } from "../src/index.js";

const ODD = [
  "[id].ts",
  ":x",
  ":(top)i.ts",
  "-f",
  "two  spaces ",
  "new\nline",
  "日本語/é.txt",
  "a*",
  'q"\\',
  "!n",
];
const LOOKALIKES = ["i.ts", "d.ts", "x", "ab"];

/** Tracked and modified, since git treats a pathspec that names an untracked file more literally. */
function repoWithAllModified() {
  const files = (content: string) =>
    Object.fromEntries([...ODD, ...LOOKALIKES].map((name) => [name, content]));
  const repo = tmpRepo(files("old\n"));
  repo.write(files("new\n"));
  return { repo, git: new SpawnGitRunner(repo.dir) };
}

test("status gives every name exactly", async () => {
  const { git } = repoWithAllModified();

  expect((await git.status()).map(({ path }) => path).sort()).toEqual([...ODD, ...LOOKALIKES].sort());
});

test.each(ODD)("%j means that one file", async (name) => {
  const { repo, git } = repoWithAllModified();

  await git.run(["add", "--", literalPathspec(name)]);

  expect(repo.status().filter((line) => line.startsWith("M"))).toEqual([`M  ${name}`]);
  expect(await git.status({ paths: [name] })).toMatchObject([{ path: name, staged: "M" }]);
});

test.each([[["add", "-A"]], [["reset", "-q"]], [["checkout"]], [["clean", "-f"]], [["commit", "-m", "x"]]])(
  "git %j with an empty list of paths changes nothing",
  async (verb) => {
    const repo = tmpRepo({ staged: "1", unstaged: "1" });
    repo.write({ staged: "2", unstaged: "2", untracked: "2" });
    repo.git("add", "staged");
    const before = repo.status();

    await new SpawnGitRunner(repo.dir).run([...verb, "--", ...literalPathspecs([])], { allowExitCodes: [1] });

    expect(repo.status()).toEqual(before);
  },
);

test.each(["", "/etc", "../x", "a/../../x", "a\0b"])("%j is refused as a path", (path) => {
  expect(() => literalPathspec(path)).toThrow(TypeError);
});

test("a name that is not UTF-8 goes from status back to git unchanged", async () => {
  const repo = tmpRepo({ a: "" });
  const [wanted, other] = [Buffer.from("caf\xe9", "latin1"), Buffer.from("caf\xe8", "latin1")];
  mkdirSync(repo.path("dir"));
  for (const name of [wanted, other])
    writeFileSync(Buffer.concat([Buffer.from(repo.path("dir/")), name]), "");
  const git = new SpawnGitRunner(repo.dir);
  const path = `dir/${decodePath(wanted)}`;

  await git.run(["add", "--pathspec-from-file=-", "--pathspec-file-nul"], {
    input: encodePath(literalPathspec(path)),
  });

  expect(await git.status({ paths: [path] })).toMatchObject([{ path, staged: "A" }]);
  expect((await git.status()).map(({ kind }) => kind)).toEqual(["changed", "untracked"]);
  await expect(git.run(["add", path])).rejects.toThrow(/not UTF-8/);
});

test("any bytes survive as a path, and any text stays itself", () => {
  const pieces = fc.array(
    fc.oneof(
      fc.uint8Array({ maxLength: 3 }),
      fc.constantFrom("💩", "𐂀", "é", "\ufffd", "\ufeff").map((text) => Buffer.from(text)),
    ),
  );
  fc.assert(
    fc.property(pieces, fc.string({ unit: "binary" }), (parts, text) => {
      const bytes = Buffer.concat(parts);
      expect(encodePath(decodePath(bytes))).toEqual(bytes);
      expect(decodePath(Buffer.from(text))).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});
