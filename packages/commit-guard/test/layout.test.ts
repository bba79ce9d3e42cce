import { expect, test } from "vitest";
import { Pretend } from "./support/pretend.js";
import { scene } from "./support/scene.js";

const BASE = "const first = 1;\nconst last = 2;\n";
const around = (text: string): string => BASE.replace("\n", `\n${text}`);

const LAYOUTS = [
  ["white space", "f.js", "mine(a,b)\n", "  mine( a, b )\n"],
  ["quotes and semicolons", "f.js", "mine('it\\'s')\n", 'mine("it\'s");\n'],
  ["a split, with a trailing comma", "f.js", "mine(a, {b: 1})\n", "mine(\n  a,\n  { b: 1 },\n);\n"],
  ["a join", "f.js", "mine(\n  a,\n  b,\n)\n", "mine(a, b);\n"],
  [
    "braces that move",
    "f.js",
    "if (a)\n{\n  if (b)\n{\nc()\n}\n}\n",
    "if (a) {\n  if (b) {\n    c();\n  }\n}\n",
  ],
  ["blank lines", "f.js", "one()\ntwo()\n\n\nthree()\n", "one()\n\ntwo()\n\nthree()\n"],
  [
    "brackets that come with a line break",
    "f.ts",
    "type A = B | C\nf(x => a && b)\nreturn c || d\n",
    "type A =\n  | B\n  | C;\nf((x) => a && b);\nreturn (\n  c ||\n  d\n);\n",
  ],
  ["code after a pattern with a backtick", "f.js", "a(/`\\//)\nb( 1 )\n", "a(/`\\//);\nb(1);\n"],
  [
    "brackets around markup",
    "f.tsx",
    "v = <p>{on && <B a='1' />}</p>\n",
    'v = <p>{on && (\n  <B a="1" />\n)}</p>;\n',
  ],
  [
    "brackets around Python's condition",
    "f.py",
    "if a and b:\n    c()\n",
    "if (\n    a\n    and b\n):\n    c()\n",
  ],
  ["bullets and emphasis", "f.md", "* one *thing*\n", "- one _thing_\n"],
  ["quoted keys", "f.js", 'mine({"key": 1})\n', "mine({ key: 1 });\n"],
  ["line endings", "f.js", "mine()\n", "mine()\r\n"],
  ["indentation inside Python's brackets", "f.py", "mine(a,\n     b)\n", "mine(\n    a,\n    b,\n)\n"],
  [
    "a paragraph that is wrapped anew",
    "f.md",
    "It's my own\nparagraph here.\n",
    "It's my own paragraph\nhere.\n",
  ],
];

test.each(LAYOUTS)(
  "the agent's formatter leaves the person's lines theirs, and is undone: %s",
  async (_, path, raw, neat) => {
    const checkout = new Pretend(BASE, path);
    checkout.disk = { path, text: around(raw) };
    const turn = checkout.step("agent", { text: `${around(neat)}added()\n` });
    expect(await checkout.planCommit({})).toEqual({ path, text: `${BASE}added()\n` });
    await checkout.revert(turn);
    expect(checkout.disk.text).toBe(around(raw));
  },
);

test.each(LAYOUTS)("format-on-save leaves the agent's lines its own: %s", async (_, path, raw, neat) => {
  const checkout = new Pretend(BASE, path);
  const turn = checkout.step("agent", { text: around(raw) });
  checkout.disk = { path, text: `${around(neat)}typed()\n` };
  expect(await checkout.planCommit({})).toEqual({ path, text: around(neat) });
  await checkout.revert(turn);
  expect(checkout.disk.text).toBe(`${BASE}typed()\n`);
});

test.each([
  ["a space in a string", "f.js", 'say("a b");\n', 'say("a  b");\n'],
  ["a comma in a string", "f.js", 'say("a,");\n', 'say("a");\n'],
  ["a string over several lines", "f.js", "say(`\n  a\n`);\n", "say(`\n    a\n`);\n"],
  ["quotes around a name", "f.js", "say(a);\n", 'say("a");\n'],
  ["brackets that group", "f.js", "x = (a + b) * c;\n", "x = a + b * c;\n"],
  ["a space in a pattern", "f.js", "x = /a b/;\n", "x = /a  b/;\n"],
  ["a space in a command", "f.sh", "rm -r / tmp\n", "rm -r /tmp\n"],
  ["two commands made one", "f.sh", "cd a\nls\n", "cd a ls\n"],
  ["the comma of a tuple", "f.py", "x = (1,)\n", "x = (1)\n"],
  ["the quotes of a character", "f.c", "x = 'a';\n", 'x = "a";\n'],
  ["two words made one", "f.js", "return a;\n", "returna;\n"],
  ["a comma between two words", "f.js", "say(a, -b);\n", "say(a -b);\n"],
  ["code that joins a comment", "f.js", "// note\nsay();\n", "// note say();\n"],
  ["Python's indentation", "f.py", "if a:\n  b()\nc()\n", "if a:\n  b()\n  c()\n"],
  ["YAML's indentation", "f.yml", "a:\nb: 1\n", "a:\n  b: 1\n"],
  ["a Makefile's tab", "Makefile", "all:\n\tcc\n", "all:\n  cc\n"],
  ["the shell's quotes", "f.sh", "echo '$a'\n", 'echo "$a"\n'],
])("%s is no layout", async (_, path, persons, agents) => {
  const checkout = new Pretend(BASE, path);
  checkout.disk = { path, text: around(persons) };
  checkout.step("agent", { text: around(agents) });
  expect(await checkout.planCommit({})).toBe("conflict");
});

test("a committed line that the person only laid out anew is free for the agent to change", async () => {
  const checkout = new Pretend("a(1)\nb(1)\nc(1)\n");
  checkout.disk = { path: "f.js", text: "a(1);\nb(1);\nc(1);\n" };
  checkout.step("agent", { text: "a(1);\nb(2);\nc(1);\n" });
  expect(await checkout.planCommit({})).toMatchObject({ text: "a(1)\nb(2);\nc(1)\n" });
});

test("format-on-save over the agent's new file blocks neither commit nor undo", async () => {
  const s = scene({ f: "f\n" });
  await s.tool({ "new.js": "export function a(x){return [x,'y']}" });
  const neat = 'export function a(x) {\n  return [x, "y"];\n}\n';
  s.repo.write({ "new.js": neat });
  expect(await s.guard.undo()).toEqual({ status: "done", paths: ["new.js"], skipped: [] });
  expect(s.repo.status()).toEqual([]);
  await s.guard.redo();
  await s.commit();
  expect([s.inHead("new.js"), s.repo.status()]).toEqual([neat, []]);
});

test.each([
  ["laid out", "mine( 1 );\n", "mine(1)\n"],
  ["replaced", "other(2)\n", "other(2)\n"],
])(
  "to undo a committed turn that had %s the person's line never commits half of that",
  async (_, agents, committed) => {
    const checkout = new Pretend(BASE);
    checkout.disk = { path: "f.js", text: around("mine(1)\n") };
    const turn = checkout.step("agent", { text: around(agents) });
    checkout.head = checkout.disk;
    await checkout.revert(turn);
    expect([checkout.disk.text, await checkout.planCommit({})]).toEqual([
      around("mine(1)\n"),
      { path: "f.js", text: around(committed) },
    ]);
  },
);
