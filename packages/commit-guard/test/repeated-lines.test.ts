import { expect, test } from "vitest";
import { scene } from "./support/scene.js";

const call = (name: string): string => `  ${name}();\n`;
const check = (name: string): string => `  if (${name}) {\n    return null;\n  }\n`;
const fn = (name: string, body = call(`${name}Work`)): string => `function ${name}() {\n${body}}\n\n`;
const ok = (name: string, body = call(`${name}Work`)): string => fn(name, `${body}  return true;\n`);
const [a, b, c] = [ok("a"), ok("b"), ok("c")];

test.each([
  {
    name: "the agent adds a function where the person deleted one",
    base: a + b,
    person: a,
    agent: a + ok("added"),
    commit: a + ok("added") + b,
  },
  {
    name: "the agent adds a check where the person deleted one",
    base: fn("a", check("old") + call("work")),
    person: fn("a", call("work")),
    agent: fn("a", check("added") + call("work")),
    commit: fn("a", check("added") + check("old") + call("work")),
  },
  {
    name: "the person edits the end of a function and adds another, and the agent adds one between",
    base: fn("a"),
    person: fn("a", call("edited")) + fn("mine"),
    agent: fn("a", call("edited")) + fn("added") + fn("mine"),
    commit: fn("a") + fn("added"),
  },
  {
    name: "the agent adds a check after the line that the person put in a block's place",
    base: fn("a", check("old") + call("work")),
    person: fn("a", call("mine") + call("work")),
    agent: fn("a", call("mine") + check("added") + call("work")),
    commit: fn("a", check("old") + check("added") + call("work")),
  },
  {
    name: "the agent edits a function between one that the person deleted and one that they added",
    base: a + b + c,
    person: b + ok("mine") + c,
    agent: ok("b", call("edited")) + ok("mine") + c,
    commit: a + ok("b", call("edited")) + c,
  },
])("blocks stay whole when $name", async ({ base, person, agent, commit }) => {
  const s = scene({ f: base });
  s.repo.write({ f: person });
  await s.tool({ f: agent });
  await s.commit();
  expect(s.inHead("f")).toBe(commit);
  expect(await s.guard.undo()).toMatchObject({ status: "done" });
  expect(s.repo.sh("cat f")).toBe(person);
});

test("a deletion is committed whole when the person writes a like function in its place", async () => {
  const s = scene({ f: a + b + c });
  await s.tool({ f: a + c });
  s.repo.write({ f: a + ok("mine") + c });
  await s.commit();
  expect(s.inHead("f")).toBe(a + c);
});

test("the person's staged block keeps the lines that a draft of the agent's also had", async () => {
  const s = scene({ f: a + b + c });
  const staged = ok("a", check("staged") + call("aWork"));
  s.repo.write({ f: staged + b + c });
  s.repo.git("add", "f");
  s.repo.write({ f: a + b + c });
  await s.tool({ f: a + b + ok("c", check("draft") + call("cWork")) });
  await s.tool({ f: a + b + ok("c", call("edited")) });
  await s.commit();
  expect(s.inIndex("f")).toBe(staged + b + ok("c", call("edited")));
});

test("the agent's line keeps its place when the person stages all of theirs", async () => {
  const rest = ok("b", check("inB") + call("bWork"));
  const s = scene({ f: fn("a", check("old") + call("work")) + rest + c });
  await s.tool({ f: fn("a", check("old") + call("work") + call("added")) + rest + c });
  s.repo.write({ f: fn("a", check("old") + call("work") + call("added")) + c });
  await s.tool({ f: fn("a", check("old") + call("work") + call("added")) + ok("c", call("edited")) });
  s.repo.write({ f: fn("a", check("old") + check("mine") + call("work")) + c });
  s.repo.git("add", "f");
  const both = fn("a", check("old") + check("mine") + call("work") + call("added")) + ok("c", call("edited"));
  s.repo.write({ f: both });
  await s.commit();
  expect(s.inIndex("f")).toBe(both);
});

test("the person's staged function stays whole beside one that the agent deleted", async () => {
  const s = scene({ f: a + b });
  s.repo.write({ f: ok("mine") + a + b });
  await s.tool({ f: ok("added") + ok("mine") + b });
  s.repo.git("add", "f");
  s.repo.write({ f: ok("added") + ok("mine", call("edited")) + b });
  await s.commit();
  expect(s.inIndex("f")).toBe(ok("added") + ok("mine") + b);
});
