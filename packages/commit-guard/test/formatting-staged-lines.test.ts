import { expect, test } from "vitest";
import { scene } from "./support/scene.js";

const [PLAIN, SPLIT, SPACED] = ['("x");', '(\n  "x",\n);', '( "x" );'];
const calls = (names: string[], layout: string): string =>
  `// top\n${names.map((name) => `${name}${layout}\n`).join("// between\n")}`;

test.each([
  ["the staged one", PLAIN],
  ["a third", SPACED],
])(
  "an agent's line that the person staged stays its own through two layouts, the last %s",
  async (_, last) => {
    const { repo, guard, agent } = scene({ "f.js": "// top\n" });
    await agent({ "f.js": calls(["agents"], PLAIN) });
    repo.git("add", "f.js");
    repo.write({ "f.js": calls(["agents", "mine"], PLAIN) });

    for (const layout of [SPLIT, last]) await agent({ "f.js": calls(["agents", "mine"], layout) });

    expect(await guard.blame("f.js")).toMatchObject([
      { start: 2, end: 2, owner: "agent" },
      { start: 3, end: 4, owner: "person" },
    ]);
  },
);

test("a staged line that a step fetches and formats is still the person's", async () => {
  const { repo, guard, agent } = scene({ "f.js": "// top\n" });
  repo.write({ "f.js": calls(["mine"], PLAIN) });
  repo.git("add", "f.js");
  repo.write({ "f.js": "// top\n" });

  await agent({ "f.js": calls(["mine"], SPLIT) });

  expect((await guard.changes()).paths).toEqual([]);
});

test.each([
  ["only formats", []],
  ["also adds a line", ["added"]],
])("unstaged lines among staged ones stay the person's when a step %s", async (_, added) => {
  const { repo, guard, agent } = scene({ "f.js": "// top\n" });
  const text = (names: string[], layout: string) =>
    `// top\n${names.map((name) => `${name}${layout}\n`).join("")}`;
  repo.write({ "f.js": text(["first", "second"], PLAIN) });
  repo.git("add", "f.js");
  await agent({ "f.js": text(["first", "second"], "('x')") });
  const all = ["before", "first", "between", "second"];
  repo.write({ "f.js": text(all, "('x')") });

  await agent({ "f.js": text([...all, ...added], SPACED) });

  const agents = (await guard.blame("f.js")).filter(({ owner }) => owner !== "person");
  expect(agents.map(({ start, end }) => [start, end])).toEqual(added.map(() => [6, 6]));
});
