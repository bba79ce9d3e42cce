import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { type Repo, runProgram, startModelServer, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { BIN, call, runAgent } from "./app.js";

/** A repository that holds a copy of the built app at `place`, and a function that runs that copy. */
function checkoutWithApp(place: string) {
  const repo = tmpRepo({ "a.txt": "committed\n" });
  for (const name of ["bin", "dist", "src", "package.json"]) {
    cpSync(join(BIN, "../..", name), repo.path(place, name), { recursive: true });
  }
  repo.commit("Add the app");
  repo.write({ "a.txt": "mine\n" });
  const run = (args: string[], env: NodeJS.ProcessEnv, cwd: Repo = repo) =>
    runProgram(process.execPath, [repo.path(place, "bin/minimal-agent.js"), ...args], { cwd: cwd.dir, env });
  return { repo, run };
}

const resetting = () =>
  startModelServer([call("run_shell", { command: "git reset --hard" }), { text: "Done." }]);

test.each([
  ["apps/minimal-agent", [], "mine\n"],
  ["apps/minimal-agent", ["--allow-self-update"], "committed\n"],
  ["node_modules/@handrail/minimal-agent", [], "committed\n"],
])("git reset --hard, run from %s with --yes %j", async (place, flags, content) => {
  const { repo, run } = checkoutWithApp(place);
  const { exitCode, stderr } = await run(["-p", "Reset", "--yes", ...flags], (await resetting()).env());
  expect(exitCode).toBe(0);
  expect(repo.read("a.txt")).toBe(content);
  if (content === "mine\n") expect(stderr).toContain("-C");
});

test("--protect holds against a command and against a gate", async () => {
  const repo = tmpRepo({ "a.txt": "committed\n" });
  repo.write({ "a.txt": "mine\n" });
  const options = { cwd: repo.dir, env: (await resetting()).env() };
  expect((await runAgent(["-p", "Reset", "--yes", "--protect", "."], options)).stderr).toContain(
    "protected checkout",
  );
  expect((await runAgent(["repair", "--gate", "git reset --hard", "--protect", "."], options)).exitCode).toBe(
    1,
  );
  expect(repo.read("a.txt")).toBe("mine\n");
});

test("a turn is finished and saved though the app's files are replaced in the middle of it", async () => {
  const { repo: source, run } = checkoutWithApp("apps/minimal-agent");
  const project = tmpRepo({ "a.txt": "one\n" });
  const script = [
    call("write_file", { path: "a.txt", content: "two\n" }),
    call("search", { pattern: "two" }),
    call("run_shell", { command: "git some-alias; echo three > b.txt" }),
    call("git_commit", { message: "Work" }),
    call("subagent", { task: "Say hello" }),
  ];
  const server = await startModelServer(({ step, prompt }) => {
    if (step === 1) {
      const dist = "apps/minimal-agent/dist";
      for (const name of readdirSync(source.path(dist)))
        source.write({ [`${dist}/${name}`]: "throw new Error('replaced');" });
    }
    return (prompt.includes("Say hello") ? undefined : script[step]) ?? { text: "The last word." };
  });

  const { exitCode, stderr } = await run(["-p", "Work", "--yes"], server.env(), project);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: expect.not.stringContaining("✗") });
  expect(stderr.match(/restart/gi)).toHaveLength(1);
  expect(project.git("show", "--name-only", "--format=")).toBe("a.txt\nb.txt\n");
  expect(project.sh("cat .minimal-agent/sessions/*.jsonl")).toContain("The last word.");
});
