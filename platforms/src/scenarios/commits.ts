import assert from "node:assert/strict";
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { GitCommitGuard } from "@handrail/commit-guard";
import { waitFor } from "@handrail/testkit";
import { assertStatus, checkout, committedPaths, guardOf, type Scenarios } from "./scene.js";

const crlf = (...lines: unknown[]): string => lines.map((line) => `${line}\r\n`).join("");

/** For every system: steps, commits and undo. */
export const commits: Scenarios = {
  async "a file with CRLF that both edited gives the agent's line"() {
    const repo = checkout();
    repo.git("config", "core.autocrlf", "true");
    repo.write({ "src/a.txt": crlf(1, 2, 3, 4, "mine") });
    const guard = guardOf(repo);
    const edited = crlf(1, "agent", 3, 4, "mine");
    await guard.track(() => repo.write({ "src/a.txt": edited }), { paths: [join("src", "a.txt")] });
    assertStatus(await guard.commit("x"), "committed");
    assert.equal(repo.git("show", "HEAD:src/a.txt"), "1\nagent\n3\n4\n5\n");
    assert.deepEqual([repo.read("src/a.txt"), repo.status()], [edited, [" M src/a.txt"]]);
  },
  async "undo and redo keep the person's line, and the executable bit that the disk does not"() {
    const repo = checkout({ a: "1\n2\n3\n", "run.sh": "echo\n" });
    repo.git("config", "core.fileMode", "false");
    repo.git("update-index", "--chmod=+x", "run.sh");
    repo.commit("Executable");
    const guard = new GitCommitGuard(repo.dir.replace(/^[A-Z]:/, (drive) => drive.toLowerCase()));
    await guard.track(() => repo.write({ a: "agent\n2\n3\n", "run.sh": "echo 2\n", "new/ü.txt": "n\n" }));
    repo.write({ a: "agent\n2\n3\nmine\n" });
    assertStatus(await guard.undo(), "done");
    assert.deepEqual([repo.read("a"), repo.status()], ["1\n2\n3\nmine\n", [" M a"]]);
    assertStatus(await guard.redo(), "done");
    assertStatus(await guard.commit("x"), "committed");
    assert.match(repo.git("ls-tree", "HEAD", "run.sh"), /^100755/);
    assert.deepEqual(repo.status(), [" M a"]);
  },
  async "60 new files that are alike are committed"() {
    const repo = checkout();
    const guard = guardOf(repo);
    await guard.track(() => {
      for (let index = 0; index < 60; index++) repo.write({ [`p${index}/__init__.py`]: `${index >> 3}` });
    });
    assertStatus(await guard.commit("x"), "committed");
    assert.equal(committedPaths(repo).length, 62);
  },
  async "steps run beside two untracked files that are alike"() {
    const repo = checkout();
    const guard = guardOf(repo);
    for (let round = 0; round < 10; round++) {
      repo.write({ "x.txt": `mine ${round}`, "y.txt": `mine ${round}` });
      await guard.track(() => {});
    }
    assert.deepEqual((await guard.changes()).paths, []);
  },
  async "a file that the agent unpacks is the agent's, though its time is old"() {
    const repo = checkout();
    const guard = guardOf(repo);
    await guard.track(() => {
      repo.write({ "vendor/lib.c": "unpacked\n" });
      utimesSync(repo.path("vendor/lib.c"), 1e9, 1e9);
    });
    assert.deepEqual((await guard.changes()).paths, ["vendor/lib.c"]);
  },
  async "undo waits for a reader who has the file open"() {
    const repo = checkout();
    const guard = guardOf(repo);
    await guard.track(() => repo.write({ "README.md": "agent\n" }), { paths: ["README.md"] });
    const reader = await open(repo.path("README.md"));
    let isOver = false;
    const undoing = guard.undo().finally(() => {
      isOver = true;
    });
    await waitFor(
      "the write",
      () => isOver || readdirSync(repo.dir).some((name) => name.startsWith(".handrail")),
    );
    await Promise.all([undoing, delay(1000).then(() => reader.close())]);
    assert.equal(repo.read("README.md"), "hi\n");
  },
  async "the project's own git.js does not run"() {
    const repo = checkout();
    repo.write({ "git.js": "#!/usr/bin/env node\nprocess.exit(3);\n", "git.cmd": "@exit 3\r\n" });
    const guard = guardOf(repo);
    await guard.track(() => repo.write({ "b.txt": "agent\n" }));
    assert.deepEqual((await guard.changes()).paths, ["b.txt"]);
  },
  async "a deleted file comes back in a workspace whose name is stored decomposed"() {
    const [workspace, file] = ["café".normalize("NFD"), "résumé.md".normalize("NFD")];
    const repo = checkout({ [`${workspace}/${file}`]: "1\n2\n3\n" });
    repo.write({ [`${workspace}/notes`]: "mine\n" });
    const guard = new GitCommitGuard(repo.path(workspace));
    await guard.track(() => repo.write({ [`${workspace}/${file}`]: "1\n2\nagent\n" }), { paths: [file] });
    assertStatus(await guard.commit("x"), "committed");
    await guard.checkpoint();
    await guard.track(() => rmSync(repo.path(workspace, "notes")));
    assertStatus(await guard.undo(), "done");
    assert.deepEqual([repo.read(`${workspace}/notes`), committedPaths(repo).length], ["mine\n", 1]);
  },
};
