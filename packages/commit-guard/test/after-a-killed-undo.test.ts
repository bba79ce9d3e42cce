import { expect, test } from "vitest";
import { startGuard } from "./support/child.js";
import { type Scene, scene } from "./support/scene.js";

/** Undoes or redoes, and dies just before or just after the working file is replaced. */
const undoAndDie = (when: string, call = "undo"): string => `
  import { syncBuiltinESMExports } from "node:module";
  const { rename } = fs.promises;
  fs.promises.rename = async (from, to) => {
    const isFile = String(to).endsWith("f.js");
    if (!isFile || ${when === "after"}) await rename(from, to);
    if (isFile) process.kill(process.pid, "SIGKILL");
  };
  syncBuiltinESMExports();
  await guard.${call}();`;

const DEEDS: Record<string, (s: Scene) => unknown> = {
  formats: ({ repo }) => repo.write({ "f.js": repo.read("f.js").replaceAll("(1)", "(\n  1,\n)") }),
  "stashes, and pops after a step": async ({ repo, agent }) => {
    repo.git("stash");
    await agent({ other: "other\n" });
    repo.git("stash", "pop");
  },
  commits: ({ repo }) => repo.sh("echo 'later(1);' >> f.js; git commit -qam Mine"),
};

test.each(Object.keys(DEEDS).flatMap((deed) => ["before", "after"].map((when) => [deed, when])))(
  "the agent's line is still its own when the person %s, and the undo died %s it wrote",
  async (deed, when) => {
    const s = scene({ "f.js": "first(1);\n\nlast(1);\n" });
    s.repo.write({ "f.js": "first(1);\n\nlast(1);\nmine(1);\n" });
    await s.agent({ "f.js": "first(1);\nagents(1);\n\nlast(1);\nmine(1);\n" });
    const { signal } = await startGuard(s.repo, "agent", undoAndDie(when), { input: "" }).finished;
    expect([signal, s.repo.read("f.js").includes("agents")]).toEqual(["SIGKILL", when === "before"]);

    await DEEDS[deed](s);
    await s.guard.redo({ turns: [1] });

    expect(s.repo.read("f.js").match(/^agents/gm)).toHaveLength(1);
    await s.guard.commit("The agent's line", { turns: [1] });
    expect(s.inHead("f.js").match(/^agents/gm)).toHaveLength(1);
    expect(s.inHead("f.js").includes("mine")).toBe(deed === "commits");
  },
);

test("a redo that died before it wrote can be made again, though a stash left the file as it had planned", async () => {
  const s = scene({ "f.js": "first(1);\n" });
  await s.agent({ "f.js": "first(1);\nagents(1);\n" });
  await s.commit();
  await s.guard.undo();
  await startGuard(s.repo, "agent", undoAndDie("before", "redo"), { input: "" }).finished;
  s.repo.sh("echo 'mine(1);' >> f.js; git stash -q");
  await s.agent({ other: "other\n" });
  s.repo.git("stash", "pop");

  await s.guard.redo({ turns: [1] });

  expect(s.repo.read("f.js").split("\n").sort()).toEqual(["", "agents(1);", "first(1);", "mine(1);"]);
});
