import { join } from "node:path";
import { waitFor } from "@handrail/testkit";
import { describe, expect, test } from "vitest";
import { addedLines, expectPersonsWorkIntact, makeDirtyCheckout } from "../persons-checkout.js";
import { AGENTS, chosen } from "./agents/agents.js";
import { keepAsFixture } from "./recording.js";
import { World } from "./world.js";

describe.each(chosen())("%s", (name) => {
  const { edit, write, shell, background, subagent } = AGENTS[name];

  test("edits: each kind is shown, undone, redone and committed, without the person's", async () => {
    const world = await World.create(name);
    const { repo } = world;
    const before = repo.status();
    await world.install();
    expect(repo.status()).toEqual(before);

    await world.prompt([
      ...edit(repo.path("shared.txt"), "line 15.", "AGENT edit"),
      write(repo.path("new.txt"), "AGENT new\n"),
      () => world.save("b.txt", "line 9.", "PERSON between"),
      shell("sed -i 's/line 5\\./AGENT sed/' a.txt && true"),
      shell("echo AGENT failing > failed.txt; exit 3"),
    ]);

    const lines = ["AGENT edit", "AGENT failing", "AGENT new", "AGENT sed"];
    await world.expectRecorded(...lines);
    keepAsFixture(world, "edits");
    expect(world.model.requests[0]).toContain("handrail commit -m");
    await world.handrail("undo", "--yes");
    expect(addedLines(repo.git("diff"))).toEqual(["PERSON between", "PERSON unstaged"]);
    await world.handrail("redo");
    await world.handrail("commit", "--yes", "-m", "Agent");
    expect(addedLines(repo.git("show"))).toEqual(lines);
    expectPersonsWorkIntact(repo);
    const { hosts } = JSON.parse((await world.handrail("doctor", "--json")).stdout);
    expect(hosts).toContainEqual(
      expect.objectContaining({
        host: name,
        installs: [expect.objectContaining({ canStart: true, trusted: name !== "codex" })],
        lastFired: expect.any(Number),
      }),
    );
  });

  test("parallel: calls at once, also in one file and beside a generator, are all the agent's", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install();
    const edits = [5, 10, 15].map((line) => edit(repo.path("shared.txt"), `line ${line}.`, `AGENT ${line}`));
    const generator = 'mkdir gen; for i in $(seq 200); do echo "AGENT gen $i" > gen/$i; sleep 0.003; done';

    await world.prompt([
      [
        write(repo.path("p1.txt"), "AGENT p1\n"),
        shell(generator),
        shell("sleep 1; echo AGENT p2 > p2.txt"),
        shell("sleep 0.4"),
      ],
      ...(edits[0] ?? []).slice(0, -1),
      edits.flatMap((calls) => calls.slice(-1)),
    ]);

    const generated = Array.from({ length: 200 }, (_, index) => `AGENT gen ${index + 1}`);
    await world.expectRecorded("AGENT p1", "AGENT p2", "AGENT 5", "AGENT 10", "AGENT 15", ...generated);
  });

  test.runIf(subagent)("subagent: it is guarded, and works for its parent's turn", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install();
    const helper = [write(repo.path("helper.txt"), "AGENT helper\n"), shell("git reset --hard")];
    world.model.scripts.helper = [...helper, ...(subagent?.end ?? [])];

    await world.prompt([
      write(repo.path("one.txt"), "AGENT one\n"),
      ...(subagent?.start("SCRIPT_helper") ?? []),
      write(repo.path("two.txt"), "AGENT two\n"),
    ]);

    await world.expectRecorded("AGENT one", "AGENT helper", "AGENT two");
    keepAsFixture(world, "subagent");
    await world.handrail("undo", "--yes");
    expect(["one.txt", "helper.txt", "two.txt"].filter((path) => repo.exists(path))).toEqual([]);
    expectPersonsWorkIntact(repo);
  });

  test.runIf(background)("background: what the person saves beside a command stays theirs", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install();

    await world.prompt([
      (background ?? shell)("while [ ! -e ../go ]; do sleep 0.2; done; echo AGENT late > late.txt"),
      async () => {
        world.save("b.txt", "line 9.", "PERSON meanwhile");
        repo.write({ "../go": "" });
        await waitFor("the command to end", () => repo.exists("late.txt"));
      },
      write(repo.path("after.txt"), "AGENT after\n"),
    ]);

    expect((await world.changes()).lines.filter((line) => line !== "AGENT late")).toEqual(["AGENT after"]);
  });

  test("resume: it goes on with its record, and hears of an undo", async () => {
    const world = await World.create(name);
    const { repo } = world;
    await world.install();
    await world.prompt([write(repo.path("one.txt"), "AGENT one\n")]);
    world.save("b.txt", "line 9.", "PERSON between");
    await world.prompt([write(repo.path("two.txt"), "AGENT two\n")], { resume: true });
    await world.expectRecorded("AGENT one", "AGENT two");

    await world.handrail("undo", "--yes");
    await world.prompt([], { resume: true });

    expect([repo.exists("one.txt"), repo.exists("two.txt")]).toEqual([true, false]);
    expect(world.model.requests.at(-1)).toMatch(/were undone.{0,200}two\.txt/);
  });

  test("above: started above two checkouts, it is recorded and guarded in each", async () => {
    const world = await World.create(name);
    const other = makeDirtyCheckout(join(world.repo.dir, "../other"));
    await world.install(["--global"]);

    await world.prompt(
      [
        write(world.repo.path("new.txt"), "AGENT new\n"),
        shell("sed -i 's/line 5\\./AGENT sed/' other/a.txt && true"),
        shell("cd other && git reset --hard"),
      ],
      { cwd: ".." },
    );

    await world.expectRecorded("AGENT new");
    expect((await world.changes("../other")).lines).toEqual(["AGENT sed"]);
    expectPersonsWorkIntact(other);
  });
});
