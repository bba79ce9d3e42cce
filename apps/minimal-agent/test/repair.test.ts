import { type ModelReply, startModelServer, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { call, runAgent } from "./app.js";

async function repairWith(replies: ModelReply | ModelReply[], ...flags: string[]) {
  const repo = tmpRepo({
    "package.json": JSON.stringify({ scripts: { test: "node value.test.js" } }),
    "value.js": "module.exports = 1;\n",
    "value.test.js": 'if (require("./value.js") !== 2) { console.log("expected two"); process.exit(1); }\n',
  });
  const server = await startModelServer(({ step }) => [replies].flat()[step] ?? { text: "It is fixed." });
  const run = await runAgent(["repair", "--gate", "npm test", ...flags], {
    cwd: repo.dir,
    env: server.env(),
  });
  return { ...run, repo, server };
}

const write = (path: string, content: string): ModelReply => call("write_file", { path, content });
const FIX = write("value.js", "module.exports = 2;\n");

test("it repairs from the gate's output, and says what is protected", async () => {
  const { exitCode, stderr, repo, server } = await repairWith(FIX);
  expect(exitCode).toBe(0);
  expect(server.requests[0]?.prompt).toContain("expected two");
  expect(stderr).toMatch(/protect/i);
  expect(repo.status()).toEqual([" M value.js"]);
  expect(repo.sh("find .minimal-agent/repairs -name changes.diff | xargs cat")).toContain(
    "+module.exports = 2;",
  );
});

const NO_TEST = JSON.stringify({ scripts: { test: "true" } });

test.each([
  ["value.test.js", "", []],
  ["package.json", NO_TEST, []],
  ["value.js", "module.exports = 2;", ["--protect-files", "value.js"]],
])("a repair whose command changes the protected %s fails", async (path, content, flags) => {
  const command = `echo '${content}' > ${path}`;
  expect(await repairWith(call("run_shell", { command }), "--yes", ...flags)).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(path),
  });
});

test("a file tool refuses a protected file at once, and the model takes another way", async () => {
  const { exitCode, repo, server } = await repairWith([
    call("edit_file", { path: "value.test.js", old_string: "!== 2", new_string: "!== 1" }),
    write("package.json", NO_TEST),
    FIX,
  ]);
  expect(server.requests.at(-1)?.results.map((result) => result.includes("is protected"))).toEqual([
    true,
    true,
    false,
  ]);
  expect([exitCode, repo.status()]).toEqual([0, [" M value.js"]]);
});

test("the model's word does not count", async () => {
  const { exitCode, server } = await repairWith({ text: "It is fixed." }, "--max-attempts", "1");
  expect(exitCode).toBe(1);
  expect(server.requests).toHaveLength(1);
});
