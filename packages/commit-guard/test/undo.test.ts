import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test("undo keeps what the person wrote before and since, and redo brings the unit back", async () => {
  const s = scene({ f: lines("a b c d"), gone: "gone\n" });
  s.repo.write({ f: lines("P b c d") });
  await s.agent("sed -i s/b/A/ f; rm gone; mkdir d; echo n > d/new");
  s.repo.write({ f: lines("P A Q d") });
  const paths = ["d/new", "f", "gone"];
  expect(await s.guard.previewUndo()).toEqual({ status: "ready", paths, skipped: [], uncertain: false });
  expect(await s.guard.undo()).toEqual({ status: "done", paths, skipped: [] });
  expect([s.repo.read("f"), s.repo.status(), s.repo.exists("d")]).toEqual([
    lines("P b Q d"),
    [" M f"],
    false,
  ]);
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  s.repo.write({ f: lines("P b Q R") });
  expect(await s.guard.redo()).toEqual({ status: "done", paths, skipped: [] });
  expect(s.repo.read("f")).toBe(lines("P A Q R"));
  expect(await s.commit()).toEqual(paths);
  expect(s.inHead("f")).toBe(lines("a A c d"));
});

test("units are undone and redone one at a time, and new work ends the redoing", async () => {
  const s = scene({ f: "0\n" });
  for (const turn of [1, 2]) {
    void s.guard.checkpoint();
    await s.agent(`echo ${turn}a >> f`);
    await s.agent(`echo ${turn}b >> f`);
  }
  await s.guard.checkpoint();
  const after = async (call: "undo" | "redo"): Promise<string[]> => [
    (await s.guard[call]()).status,
    s.repo.read("f"),
  ];
  expect(await after("undo")).toEqual(["done", lines("0 1a 1b")]);
  expect(await after("undo")).toEqual(["done", lines("0")]);
  expect(await after("undo")).toEqual(["nothing", lines("0")]);
  expect(await after("redo")).toEqual(["done", lines("0 1a 1b")]);
  await s.agent("echo 3 >> f");
  expect(await after("redo")).toEqual(["nothing", lines("0 1a 1b 3")]);
  expect(await after("undo")).toEqual(["done", lines("0 1a 1b")]);
  expect(await after("undo")).toEqual(["done", lines("0")]);
});

test.each([
  "rm f notes .env",
  "git checkout -- .; git clean -fdqx",
  "git reset -q --hard; echo A > notes",
  "mv f g; mv notes h",
])("the person's work that `%s` destroyed comes back as theirs", async (command) => {
  const s = scene({ f: "f\n", ".gitignore": ".env\n" });
  s.repo.sh("echo P >> f; echo mine > notes; echo KEY=1 > .env; chmod 600 .env");
  await s.agent(command);
  expect((await s.guard.undo()).status).toBe("done");
  expect(s.repo.sh("cat f notes .env; stat -c %a .env")).toBe(lines("f P mine KEY=1 600"));
  expect(s.repo.status()).toEqual([" M f", "?? notes"]);
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("redo does not bring back what the person reverted by hand", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  await s.agent({ f: "A\n", g: "A\n" });
  s.repo.git("checkout", "g");
  expect([await s.guard.undo(), await s.guard.redo()]).toMatchObject([{ paths: ["f"] }, { paths: ["f"] }]);
});

test("an overlap changes no file", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  await s.agent({ f: "A\n", g: "A\n" });
  s.repo.write({ g: "P\n" });
  expect(await s.guard.undo()).toEqual({ status: "conflict", paths: ["g"] });
  expect([s.repo.read("f"), s.repo.read("g")]).toEqual(["A\n", "P\n"]);
});

test.each(["the guard", "the agent's shell"])(
  "undoing what %s committed leaves HEAD, and the reversal is the agent's",
  async (by) => {
    const s = scene({ f: lines("a b c"), g: "g\n" });
    s.repo.write({ g: "P\n" });
    await s.agent(
      `sed -i s/b/A/ f; echo n > new${by === "the guard" ? "" : "; git add f new; git commit -qm own"}`,
    );
    await s.guard.commit("m");
    const head = s.repo.head();
    expect(await s.guard.undo()).toMatchObject({ status: "done", paths: ["f", "new"] });
    expect(s.repo.head()).toBe(head);
    expect(await s.commit()).toEqual(["f", "new"]);
    expect([s.inHead("f"), s.repo.status()]).toEqual([lines("a b c"), [" M g"]]);
  },
);

test("what the person types again after an undo is theirs", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ f: "same words\n" });
  await s.guard.undo();
  s.repo.write({ f: "same words\n" });
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
});

test("build output is neither committed nor undone, but an ignored file that a tool wrote is undone", async () => {
  const s = scene({ ".gitignore": "*.log\ndist/\n" });
  await s.agent("mkdir dist; echo x > dist/x; echo x > build.log");
  await s.tool({ "dist/named": "x\n" });
  expect(await s.guard.commit("m")).toEqual({ status: "nothing" });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["dist/named"], skipped: [] });
});

test("an ignored folder that the agent deleted is listed as beyond undo", async () => {
  const s = scene({ ".gitignore": "data/\n" });
  s.repo.write({ "data/db": "rows\n" });
  await s.agent("git clean -fdxq");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["data"] });
});
