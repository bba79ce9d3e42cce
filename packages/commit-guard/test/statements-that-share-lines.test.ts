import { expect, test } from "vitest";
import { Pretend } from "./support/pretend.js";

// A diff sees only lines, and the last two of these are the same whatever the name.
const split = (name: string): string => `${name}(\n  "x",\n);\n`;
const joined = (name: string): string => `${name}("x");\n`;
const file = (text: string) => ({ path: "f.js", text });

test("a save that joins the agent's statement, and adds a split one, leaves each to its writer", async () => {
  const checkout = new Pretend("// top\n");
  checkout.step("agent", file(`// top\n${split("agents")}`));
  checkout.disk = file(`// top\n${joined("agents")}${split("mine")}`);

  expect(await checkout.planCommit({})).toEqual(file(`// top\n${joined("agents")}`));
});

test("a new statement is not taken for one that is only staged", async () => {
  const checkout = new Pretend("// top\n");
  checkout.staged = `// top\n${split("mine")}`;
  checkout.step("agent", file(`// top\n${split("agents")}`));

  expect(await checkout.planCommit({})).toEqual(file(`// top\n${split("agents")}`));
});

test("a commit of everything, with more that no look saw, leaves nothing behind", async () => {
  const checkout = new Pretend(`// top\n${split("old")}// bottom\n`);
  checkout.step("agent", file("// top\n// bottom\n"));
  checkout.disk = file(`${split("mine")}// top\n// bottom\n`);
  checkout.look();
  checkout.head = checkout.disk = file(`${split("mine")}// top\n${joined("more")}// bottom\n`);
  checkout.look();

  expect(await checkout.planCommit({})).toEqual(checkout.head);
});

test("a commit never takes half of a statement that is only laid out anew", async () => {
  const checkout = new Pretend(`// top\n${split("old")}`);
  checkout.step("agent", file("// top\n"));
  [checkout.head, checkout.disk] = [file(`// top\n${split("mine")}`), file(`// top\n${joined("mine")}`)];

  expect(await checkout.planCommit({})).toEqual(checkout.head);
});

test("the agent can delete a statement that the person committed and then formatted", async () => {
  const checkout = new Pretend("// top\n");
  [checkout.head, checkout.disk] = [file(`// top\n${joined("mine")}`), file(`// top\n${split("mine")}`)];
  checkout.step("agent", file("// top\n"));

  expect(await checkout.planCommit({})).toEqual(file("// top\n"));
});

test("after a reset, a statement of the agent's that the person has changed is a conflict", async () => {
  const checkout = new Pretend("// top\n");
  const parent = checkout.head;
  checkout.step("agent", file(`// top\n${split("agents")}`));
  checkout.head = checkout.disk;
  checkout.look();
  checkout.disk = file(`// top\n${split("mine")}`);
  checkout.look();
  checkout.head = parent;

  expect(await checkout.planCommit({})).toBe("conflict");
});

test.each(["const {", "  const {"])(
  "a new statement keeps its first line, though the person has deleted a %j",
  async (first) => {
    const old = `${first}\n  before,\n} = first();\nrest();\n`;
    const fresh = "const {\n  after,\n} = second();\n";
    const checkout = new Pretend(`// top\n${old}`);
    checkout.disk = file("// top\n");
    checkout.step("agent", file(`// top\n${fresh}`));

    expect(await checkout.planCommit({})).toEqual(file(`// top\n${fresh}${old}`));
  },
);

test("undo finds the agent's scattered lines in a block that the person has moved", async () => {
  const calls = (names: string): string => names.split(" ").map(joined).join("");
  const checkout = new Pretend(calls("a b c d e f g h i"));
  const turn = checkout.step("agent", file(calls("a b c d e f g one h two i")));
  checkout.disk = file(calls("g one h two i a b c d e f"));
  await checkout.revert(turn);

  expect(checkout.disk.text).toBe(calls("g h i a b c d e f"));
});

test("the person's staged statement stays whole when the agent's deletion of a like one is committed", async () => {
  const checkout = new Pretend(`// top\n${split("old")}`);
  checkout.step("agent", file("// top\n"));
  checkout.staged = `// top\n${split("mine")}`;
  checkout.disk = file(`${checkout.staged}${joined("more")}`);

  expect(await checkout.planIndex({})).toBe(checkout.staged);
});
