import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

const NOTES = "my plan for the week\nask about the budget\n";

function withPersonsFiles(): ReturnType<typeof scene> {
  const s = scene({ f: lines("one two three four"), readme: "readme\n", ".gitignore": ".env\nprivate/\n" });
  s.repo.write({
    f: lines("one two three four mine"),
    notes: NOTES,
    ".env": "KEY=secret\n",
    "private/key": "key\n",
  });
  return s;
}

test.each([
  ["cp f g", ["g"]],
  ["cp f g; echo more >> g", ["g"]],
  ["mv notes g", ["g"]],
  ["mv notes g; sed -i 1d g; seq 100 >> g", ["g"]],
  ["sed 's/^/  /' notes > g", ["g"]],
  ["cat notes >> readme", ["readme"]],
  ["cp .env g", ["g"]],
  ["mv private/key g", ["g"]],
  ["echo private/ > .gitignore", [".env"]],
  ["echo .env > .gitignore", ["private/key"]],
  ["git add -f .env", [".env"]],
])("`%s` is a conflict in %j", async (command, paths) => {
  const s = withPersonsFiles();
  await s.agent(command);
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths });
});

test("a copy is known after the person has removed the original", async () => {
  const s = withPersonsFiles();
  await s.agent("cp notes g");
  s.repo.sh("rm notes");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["g"] });
});

test("a copy stays a conflict until the agent has rewritten the last of the person's lines", async () => {
  const s = withPersonsFiles();
  await s.agent("cp notes g");
  await s.agent("sed -i 1d g; seq 100 >> g");
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["g"] });
  await s.agent("sed -i 1d g");
  expect(await s.commit()).toEqual(["g"]);
});

test("a copy by a file tool is known too", async () => {
  const s = withPersonsFiles();
  await s.tool({ g: NOTES });
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["g"] });
});

test("undo never deletes a file that came from where it cannot put it back", async () => {
  const s = withPersonsFiles();
  await s.agent("mv private/key g");
  expect(await s.guard.undo()).toEqual({ status: "done", paths: [], skipped: ["g"] });
  expect(s.repo.read("g")).toBe("key\n");
});

test("the agent may move and copy committed files and its own, and the person may copy the agent's", async () => {
  const s = withPersonsFiles();
  await s.agent({ draft: "the agent's own text\n" });
  await s.agent(
    "mv readme moved; cp moved copied; mv draft final; echo mine > short; echo other words >> short",
  );
  s.repo.sh("cp final backup");
  expect(await s.commit()).toEqual(["copied", "final", "moved", "readme", "short"]);
});

test("a block that one step cuts out of the person's file and the next pastes into another is a conflict", async () => {
  const s = scene({ f: "f\n", g: "g\n" });
  const block = "const secretToken = compute(1234);\nsendSomewhere(secretToken);\n";
  s.repo.write({ f: `f\n${block}` });
  await s.tool({ f: "f\n" });
  await s.tool({ g: `g\n${block}` });
  expect(await s.guard.commit("m")).toEqual({ status: "conflict", paths: ["g"] });
});
