import { describe, expect, test } from "vitest";
import { Pretend } from "./support/pretend.js";

/** A checkout of one file, in which the person and the agent write in turn. Gives it with the agent's last turn. */
function play(path: string, base: string, ...writes: ["person" | "agent", string][]) {
  const checkout = new Pretend(base, path);
  let turn = 0;
  for (const [by, text] of writes) {
    if (by === "agent") turn = checkout.step(by, { text });
    else checkout.disk = { path, text };
    checkout.look();
  }
  return {
    commit: () => checkout.planCommit({}).then((plan) => (plan === "conflict" ? plan : plan.text)),
    undo: async () => ((await checkout.revert(turn)) === "conflict" ? "conflict" : checkout.disk.text),
  };
}

describe("a line that is added inside a wrapped statement", () => {
  const ONE_LINE = "connect({ host, port });\n";
  const wrapped = (...names: string[]): string =>
    `connect({\n${names.map((name) => `  ${name},\n`).join("")}});\n`;

  test("takes the person's layout into the commit", async () => {
    const [theirs, ours] = [wrapped("host", "port"), wrapped("host", "ssl", "port")];
    const { commit, undo } = play("f.js", ONE_LINE, ["person", theirs], ["agent", ours]);
    expect([await commit(), await undo()]).toEqual([ours, theirs]);
  });

  test("does so after two layouts too", async () => {
    const ours = wrapped("  host", "  ssl", "  port");
    const { commit } = play(
      "f.js",
      ONE_LINE,
      ["person", wrapped("host", "port")],
      ["person", wrapped("  host", "  port")],
      ["agent", ours],
    );
    expect(await commit()).toBe(ours);
  });

  test("keeps the agent's layout from being undone", async () => {
    const theirs = wrapped("host", "mine", "port");
    const { undo } = play("f.js", ONE_LINE, ["agent", wrapped("host", "port")], ["person", theirs]);
    expect(await undo()).toBe(theirs);
  });

  test("does so when the layout has been committed too", async () => {
    const checkout = new Pretend(ONE_LINE);
    const turn = checkout.step("agent", { text: wrapped("host", "port") });
    checkout.head = checkout.disk;
    checkout.look();
    checkout.disk = { path: "f.js", text: wrapped("host", "mine", "port") };
    await checkout.revert(turn);
    expect(checkout.disk.text).toBe(wrapped("host", "mine", "port"));
  });

  test.each([
    ["person", "agent", "commit"],
    ["agent", "person", "undo"],
  ] as const)(
    "conflicts if the %s has also grown the statement, and the %s adds it",
    async (first, second, call) => {
      const game = play(
        "f.js",
        ONE_LINE,
        [first, wrapped("host", "port", "user")],
        [second, wrapped("host", "ssl", "port", "user")],
      );
      expect(await game[call]()).toBe("conflict");
    },
  );
});

describe("the comma that parts two items", () => {
  const json = (...keys: string[]): string => `{\n${keys.map((key) => `  "${key}": 1`).join(",\n")}\n}\n`;

  test.each([
    ["before", json("a", "agent", "mine")],
    ["after", json("a", "mine", "agent")],
  ])("is right in JSON when the agent adds a key %s the person's last one", async (_, both) => {
    const { commit, undo } = play("f.json", json("a"), ["person", json("a", "mine")], ["agent", both]);
    expect([await commit(), await undo()]).toEqual([json("a", "agent"), json("a", "mine")]);
  });

  test("is right in JSON when the person adds a key before the agent's last one", async () => {
    const { commit, undo } = play(
      "f.json",
      json("a"),
      ["agent", json("a", "agent")],
      ["person", json("a", "mine", "agent")],
    );
    expect([await commit(), await undo()]).toEqual([json("a", "agent"), json("a", "mine")]);
  });

  test("does not make the person's deletion of that item the agent's", async () => {
    const { commit } = play(
      "f.json",
      json("a", "b"),
      ["agent", json("a", "b", "agent")],
      ["person", json("a", "agent")],
    );
    expect(await commit()).toBe(json("a", "b", "agent"));
  });

  test("is committed with the agent's item, though a formatter had added it", async () => {
    const ours = "const o = {\n  a: 1,\n  b: 2,\n};\n";
    const { commit } = play(
      "f.js",
      "const o = {\n  a: 1\n};\n",
      ["person", "const o = {\n  a: 1,\n};\n"],
      ["agent", ours],
    );
    expect(await commit()).toBe(ours);
  });

  test("comes back as the person had it, even where JSON has none", async () => {
    const theirs = '{\n  "a": 1,\n  "mine": 1,\n}\n';
    const { undo } = play(
      "tsconfig.json",
      json("a"),
      ["person", theirs],
      ["agent", json("a", "mine", "agent")],
    );
    expect(await undo()).toBe(theirs);
  });
});

describe("a line that is added to a block whose indentation has changed", () => {
  const BASE = "def f():\n    a()\n    b()\n";
  const wrapped = (...calls: string[]): string =>
    `def f():\n    with lock:\n${calls.map((call) => `        ${call}()\n`).join("")}`;

  test.each([
    ["first", wrapped("new", "a", "b")],
    ["between", wrapped("a", "new", "b")],
    ["last", wrapped("a", "b", "new")],
  ])("conflicts in Python, when it comes %s", async (_, both) => {
    expect(await play("f.py", BASE, ["person", wrapped("a", "b")], ["agent", both]).commit()).toBe(
      "conflict",
    );
    expect(await play("f.py", BASE, ["agent", wrapped("a", "b")], ["person", both]).undo()).toBe("conflict");
  });

  test("does not when it follows the block", async () => {
    const { commit } = play(
      "f.py",
      BASE,
      ["person", wrapped("a", "b")],
      ["agent", `${wrapped("a", "b")}    new()\n`],
    );
    expect(await commit()).toBe(`${BASE}    new()\n`);
  });
});

test.each([
  ["adds a line to", "x new y z a b c d e"],
  ["deletes a line from", "x z a b c d e"],
])("a change conflicts that %s a block which the other has moved", async (_, both) => {
  const calls = (names: string): string => `${names.replaceAll(" ", "();\n")}();\n`;
  const [base, moved] = [calls("a b c d e x y z"), calls("x y z a b c d e")];
  expect(await play("f.js", base, ["person", moved], ["agent", calls(both)]).commit()).toBe("conflict");
  expect(await play("f.js", base, ["agent", moved], ["person", calls(both)]).undo()).toBe("conflict");
});

test("undo leaves a line that the agent only formatted and the person then changed", async () => {
  const { undo } = play(
    "f.js",
    "a(1)\nb(1)\n",
    ["agent", "a(1);\nb(1);\nc(1);\n"],
    ["person", "a(2);\nb(1);\nc(1);\n"],
  );
  expect(await undo()).toBe("a(2);\nb(1)\n");
});
