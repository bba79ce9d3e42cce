import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test("renames, modes, links, binaries and swaps of file and folder are committed, undone and redone", async () => {
  const s = scene({ old: "old\n", run: "run\n", bin: "\0a", file: "file\n", "dir/x": "x\n", linked: "l\n" });
  const describe = (): string => s.repo.sh("export GIT_INDEX_FILE=.git/try; git add -A; git write-tree");
  const before = describe();
  await s.agent(`mv old new; chmod +x run; printf b >> bin; ln -s nowhere link; ln -sf run linked; touch empty
    rm file; mkdir file; echo y > file/y; rm -r dir; echo d > dir`);
  const after = describe();
  await s.commit();
  expect([s.repo.git("rev-parse", "HEAD^{tree}"), s.repo.status()]).toEqual([after, []]);
  await s.guard.undo();
  expect(describe()).toBe(before);
  await s.guard.redo();
  expect(describe()).toBe(after);
});

test("a folder of the agent's cannot push out a file that the person deleted", async () => {
  const s = scene({ x: "x\n" });
  s.repo.sh("rm x");
  await s.agent({ "x/y": "y\n" });
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["x/y"] });
});

test("a mode and the lines have separate owners", async () => {
  const s = scene({ f: "f\n", g: "\0g" });
  s.repo.sh("echo P >> f; chmod +x g");
  await s.agent("chmod +x f; printf A >> g");
  await s.commit();
  expect(s.repo.git("ls-tree", "--format=%(objectmode)", "HEAD")).toBe(lines("100755 100644"));
  expect([s.inHead("f"), s.inHead("g")]).toEqual(["f\n", "\0gA"]);
});

test("with core.fileMode off, modes come from the index and not from the disk", async () => {
  const s = scene({ a: "a\n", b: "b\n", c: "c\n", d: "d\n" });
  s.repo.sh("git config core.fileMode false; git update-index --chmod=+x a d; git commit -qm modes");
  await s.agent("echo A >> a; chmod +x b; echo A >> b; git update-index --chmod=+x c");
  await s.tool({ d: "A\n" });
  await s.commit();
  expect(s.repo.git("ls-tree", "--format=%(objectmode)", "HEAD")).toBe(lines("100755 100644 100755 100755"));
  expect(s.repo.status()).toEqual([]);
});

test("odd names are taken literally", async () => {
  const names = ["-f", ":x", "[id].ts", "__proto__", "a b", "a*", "new\nline", 'q"\\', "日本語"];
  const s = scene({ ...Object.fromEntries(names.map((name) => [name, lines("a b")])), ab: "", "i.ts": "" });
  s.repo.write({ ab: "P\n", "i.ts": "P\n" });
  await s.tool(Object.fromEntries(names.map((name) => [name, lines("a A")])));
  expect(await s.commit()).toEqual(names);
  expect(s.repo.status()).toEqual([" M ab", " M i.ts"]);
  expect(await s.guard.undo()).toMatchObject({ paths: names });
});

test("a name and content in Latin-1 keep their bytes", async () => {
  const s = scene({});
  const sh = (script: string): string => `f=$(printf 'caf\\351'); ${script}`;
  s.repo.sh(
    sh(`printf '\\351\\nb\\n' > "$f"; git add .; git commit -qm latin; printf '\\351\\nb\\nP\\n' > "$f"`),
  );
  await s.agent(sh(`printf '\\351\\n\\374\\nP\\n' > "$f"`));
  expect(await s.commit()).toEqual(["caf\udce9"]);
  expect(s.repo.sh(sh(`git show "HEAD:$f" | od -An -tx1`))).toBe(" e9 0a fc 0a\n");
  await s.guard.undo();
  expect(s.repo.sh(sh(`od -An -tx1 "$f"`))).toBe(" e9 0a 62 0a 50 0a\n");
});

test("a tool that writes through a link changes its target", async () => {
  const s = scene({ "real/f": "f\n" });
  s.repo.sh("ln -s real/f link; ln -s real folder");
  await s.tool({ link: "A\n", "folder/new": "A\n" });
  expect(await s.commit()).toEqual(["real/f", "real/new"]);
});

test("5,000 files at once", async () => {
  const s = scene({ f: "f\n" });
  await s.agent(
    Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`d${n % 50}/${n}`, `${n % 100}\n`])),
  );
  expect(await s.commit()).toHaveLength(5000);
  expect(s.repo.status()).toEqual([]);
});
