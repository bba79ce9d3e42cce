import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type ModelServer,
  type Repo,
  runProgram,
  startModelServer,
  tmpRepo,
  tmpWorkspace,
  writeFiles,
} from "@handrail/testkit";
import { expect, test } from "vitest";
import { agentIn } from "./agent.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const [first = "", withSdk = "", withSession = "", withRun = ""] = [
  ...readFileSync(join(PACKAGE, "README.md"), "utf8").matchAll(/```js\n(.*?)```/gs),
].map(([, code]) => code);

/** What the examples leave to their reader. */
const MY_AGENT = `
import { execSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { createOpenAI } from "@ai-sdk/openai";
import { jsonSchema, tool } from "ai";

const inputSchema = jsonSchema({ type: "object" });
export const model = createOpenAI({ baseURL: process.env.MODEL_URL, apiKey: "none" }).chat("scripted");
export const prompt = "Write a plan";
export const tools = {
  write: tool({ inputSchema, execute: ({ path, text }) => writeFile(path, text).then(() => "written") }),
  shell: tool({ inputSchema, execute: ({ command }) => execSync(command, { encoding: "utf8" }) }),
};
export const describe = { write: ({ path }) => ({ paths: [path] }), shell: ({ command }) => ({ command }) };
export const execute = ({ task, cwd }) => writeFile(cwd + "/NOTES.md", task).then(() => "done");
`;

/** Runs an example in a checkout, from a folder in which this package and its neighbours are installed. */
async function runExample(code: string, repo: Repo, server?: ModelServer): Promise<string> {
  const dir = tmpWorkspace();
  const own = code.replace('"@handrail/tool-guard"', JSON.stringify(join(PACKAGE, "dist/index.js")));
  writeFiles(dir, { "package.json": '{ "type": "module" }', "example.js": own, "my-agent.js": MY_AGENT });
  symlinkSync(join(PACKAGE, "node_modules"), join(dir, "node_modules"));
  const env = { MODEL_URL: server?.env().AI_BASE_URL ?? "http://127.0.0.1:1" };
  const { exitCode, stdout, stderr } = await runProgram(process.execPath, [join(dir, "example.js")], {
    cwd: repo.dir,
    env,
  });
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: "" });
  return stdout;
}

function dirty(): Repo {
  const repo = tmpRepo({ "a.txt": "a\n" });
  repo.write({ "a.txt": "mine\n" });
  return repo;
}

const WRITE = { calls: [{ name: "write", input: { path: "plan.txt", text: "plan\n" } }] };
const COMMIT = { calls: [{ name: "shell", input: { command: "git add -A && git commit -m Plan" } }] };

test("the first example refuses one commit and allows the other", async () => {
  expect(await runExample(first, dirty())).toMatch(/status: 'refused'.*notes\.txt.*status: 'allowed'/s);
});

test("an agent on the AI SDK is guarded in under 15 lines", async () => {
  const [repo, server] = [dirty(), await startModelServer([WRITE, COMMIT, { text: "Done" }])];
  const patch = await runExample(withSdk, repo, server);
  expect(withSdk.trim().split("\n").length).toBeLessThan(15);
  expect(patch).toContain("+plan");
  expect(patch).not.toContain("mine");
  expect(JSON.stringify(server.requests.at(-1))).toContain("the person's uncommitted work in a.txt");
  expect(repo.status()).toEqual([" M a.txt", "?? plan.txt"]);
});

test("with a stored conversation, the history and the agent's lines outlast the process", async () => {
  const repo = tmpRepo({ "a.txt": "a\n" });
  const server = await startModelServer([WRITE, { text: "Planned" }, COMMIT, { text: "Committed" }]);
  await runExample(withSession, repo, server);
  await runExample(withSession, repo, server);
  expect(JSON.stringify(server.requests.at(-1))).toContain("Planned");
  expect(repo.git("show", "--name-only", "--format=%s")).toBe("Plan\n\nplan.txt\n");
});

test("a run that is applied as a step can be undone", async () => {
  const repo = dirty();
  expect(await runExample(withRun, repo)).toContain("changed: [ 'NOTES.md' ]");
  const record = await agentIn(repo.dir, { id: "my-agent" }).tools.commitGuard();
  expect(await record.undo()).toMatchObject({ status: "done", paths: ["NOTES.md"] });
  expect(repo.status()).toEqual([" M a.txt"]);
});
