import { chmodSync, chownSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { runProgram, tmpWorkspace, writeFiles } from "@handrail/testkit";
import { expect, test } from "vitest";
import { ABSENT, type FileState, readState, writeAllOrNothing } from "../src/index.js";

const file = (text: string, executable = false): FileState => ({
  kind: "file",
  content: Buffer.from(text),
  executable,
});
const listing = (root: string): string[] => readdirSync(root, { recursive: true, encoding: "utf8" }).sort();

function folderWith(files: Record<string, string>): string {
  const root = tmpWorkspace();
  writeFiles(root, files);
  return root;
}

test("writes edits, deletions, modes, links, swaps and odd names", async () => {
  const root = folderWith({ secret: "1", "gone/deep/a": "a", swap: "file", "dir/sub/x": "x" });
  chmodSync(join(root, "secret"), 0o600);
  const changes = [
    { path: "secret", before: file("1"), after: file("2", true) },
    { path: "swap/inner", before: ABSENT, after: file("inner") },
    { path: "swap", before: file("file"), after: ABSENT },
    { path: "dir", before: ABSENT, after: { kind: "symlink", target: Buffer.from("secret") } as const },
    { path: "dir/sub/x", before: file("x"), after: ABSENT },
    { path: "gone/deep/a", before: file("a"), after: ABSENT },
    { path: Buffer.from("caf\xe9/\n", "latin1"), before: ABSENT, after: file("odd") },
  ];
  expect(await writeAllOrNothing(root, changes)).toEqual({ status: "written" });
  for (const { path, after } of changes) expect(await readState(root, path)).toEqual(after);
  expect(statSync(join(root, "secret")).mode & 0o777).toBe(0o700);
  expect(readdirSync(root, "latin1").sort()).toEqual(["caf\xe9", "dir", "secret", "swap"]);
});

test("changes nothing if a file changed since it was read, or something is in the way", async () => {
  const outside = tmpWorkspace();
  const root = folderWith({ a: "a", edited: "newer", "dir/theirs": "x", plain: "x" });
  symlinkSync(outside, join(root, "link"));
  const blocked = ["dir", "plain/below", "link/escape"];
  const result = await writeAllOrNothing(root, [
    { path: "a", before: file("a"), after: file("A") },
    { path: "edited", before: file("older"), after: ABSENT },
    ...blocked.map((path) => ({ path, before: ABSENT, after: file("new") })),
  ]);
  expect(result).toEqual({ status: "conflict", paths: ["edited", ...blocked] });
  expect(await readState(root, "a")).toEqual(file("a"));
  expect(listing(outside)).toEqual([]);
});

test("rolls back when a late write fails", async () => {
  const root = folderWith({ a: "a", "dir/b": "b" });
  const writing = writeAllOrNothing(root, [
    { path: "a", before: file("a"), after: file("A") },
    { path: "dir/b", before: file("b"), after: ABSENT },
    { path: "dir", before: ABSENT, after: file("now a file") },
    { path: `new/${"x".repeat(300)}`, before: ABSENT, after: file("name too long") },
  ]);
  await expect(writing).rejects.toMatchObject({ code: "WRITE_FAILED" });
  expect(listing(root)).toEqual(["a", "dir", "dir/b"]);
  expect(await readState(root, "a")).toEqual(file("a"));
});

test("a roll-back that fails says where the old files are, and later writes spare them", async () => {
  const root = folderWith({ a: "old" });
  const added = Array.from({ length: 20 }, (_, index) => `new/${index}`);
  // Once the write is under way, someone puts a folder where `a` would have to go back.
  const intrude = (): void => {
    if (existsSync(join(root, "a"))) intruder = setImmediate(intrude);
    else writeFiles(root, { "a/theirs": "x" });
  };
  let intruder = setImmediate(intrude);
  const writing = writeAllOrNothing(root, [
    { path: "a", before: file("old"), after: ABSENT },
    ...[...added, `new/${"x".repeat(300)}`].map((path) => ({ path, before: ABSENT, after: file("new") })),
  ]);
  const error = await writing.catch((fault: unknown) => fault).finally(() => clearImmediate(intruder));
  expect(error).toMatchObject({ code: "ROLLBACK_FAILED" });
  const kept = /are in (.*)\.$/.exec((error as Error).message)?.[1];
  await writeAllOrNothing(root, [{ path: "b", before: ABSENT, after: file("b") }]);
  expect(readFileSync(`${kept}/0.old`, "utf8")).toBe("old");
});

test.each(["../up", "/absolute", ".git/config", "a//b"])("refuses the path %s", async (path) => {
  const writing = writeAllOrNothing(tmpWorkspace(), [{ path, before: ABSENT, after: file("x") }]);
  await expect(writing).rejects.toThrow(RangeError);
});

test("after SIGKILL every file is whole, and the same call finishes the job", async () => {
  const names = Array.from({ length: 40 }, (_, index) => `f${index}`);
  const root = folderWith(Object.fromEntries(names.map((name) => [name, "old"])));
  const script = `
    import { readFileSync } from "node:fs";
    import { writeAllOrNothing } from "${new URL("../dist/index.js", import.meta.url)}";
    const file = (text) => ({ kind: "file", content: Buffer.from(text), executable: false });
    const watch = () => readFileSync("f5", "utf8") === "new" ? process.kill(process.pid, "SIGKILL") : setImmediate(watch);
    watch();
    await writeAllOrNothing(".", ${JSON.stringify(names)}.map((path) => ({ path, before: file("old"), after: file("new") })));`;
  const killed = await runProgram(process.execPath, ["--input-type=module", "-e", script], { cwd: root });
  const contents = (): Set<string> => new Set(names.map((name) => readFileSync(join(root, name), "utf8")));
  expect(killed.signal).toBe("SIGKILL");
  expect(contents()).toEqual(new Set(["old", "new"]));

  await writeAllOrNothing(
    root,
    names.map((path) => ({ path, before: file("old"), after: file("new") })),
  );
  expect(contents()).toEqual(new Set(["new"]));
  expect(listing(root)).toEqual(names.toSorted());
});

test("a retry with nothing left to write still removes a killed writer's folder", async () => {
  const { stdout: deadPid } = await runProgram("sh", ["-c", "printf $$"]);
  const root = folderWith({ a: "new", [`.handrail-write-${deadPid}-abcdef/0.old`]: "old" });
  await writeAllOrNothing(root, [{ path: "a", before: file("old"), after: file("new") }]);
  expect(listing(root)).toEqual(["a"]);
});

// Only root can make files of several users.
test.runIf(process.getuid?.() === 0 && process.platform === "linux")(
  "a write by a member of a file's group keeps that group",
  async () => {
    const [owner, member, group] = [1234, 1235, 4321];
    const root = folderWith({ a: "old" });
    chmodSync(root, 0o777);
    chownSync(join(root, "a"), owner, group);
    chmodSync(join(root, "a"), 0o660);
    const script = `
      import { writeAllOrNothing } from "${new URL("../dist/index.js", import.meta.url)}";
      const file = (text) => ({ kind: "file", content: Buffer.from(text), executable: false });
      process.setgroups([${group}]); process.setgid(${member}); process.setuid(${member});
      await writeAllOrNothing(".", [{ path: "a", before: file("old"), after: file("new") }]);`;

    const { stderr } = await runProgram(process.execPath, ["--input-type=module", "-e", script], {
      cwd: root,
    });

    expect([stderr, readFileSync(join(root, "a"), "utf8")]).toEqual(["", "new"]);
    expect(statSync(join(root, "a")).gid).toBe(group);
  },
);
