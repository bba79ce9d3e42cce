import { handleHook } from "@handrail/hosts";
import { cleanEnv, type Repo, tmpWorkspace } from "@handrail/testkit";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { BIN, dirtyRepo, handrail, PERSONS_WORK } from "./handrail.js";
import { payloads } from "./hosts.js";

async function connect(cwd: string) {
  const client = new Client({ name: "test", version: "1" });
  const env = cleanEnv() as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd, env }));
  onTestFinished(() => client.close());
  const call = async (name: string, input: Record<string, unknown> = {}, _meta?: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta });
    return { isError, text: (content as { text: string }[])[0]?.text };
  };
  return { client, call };
}

async function agentRuns(repo: Repo, session: string, command: string, path: string): Promise<void> {
  const { shell, prompt } = payloads("codex", repo.dir, session);
  await handleHook("codex", { ...prompt, prompt: `Make ${path}` });
  await handleHook("codex", shell(command, path).before);
  repo.write({ [path]: `by ${session}\n` });
  await handleHook("codex", shell(command, path).after);
}

const says = (text: string, isError = false) => ({ isError, text: expect.stringContaining(text) });

test("a model sees, claims, undoes and commits its own work", async () => {
  const repo = dirtyRepo();
  await agentRuns(repo, "one", "touch ./--all", "--all");
  await agentRuns(repo, "one", "npx vitest run", "snapshot");
  await agentRuns(repo, "one", "touch mistake", "mistake");
  const { client, call } = await connect(repo.dir);

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["status", "log", "diff", "commit", "claim", "undo"]);
  expect(await call("status")).toEqual(says("notes.txt"));
  expect(await call("log")).toEqual(says("Make mistake"));
  expect(await call("diff", { paths: ["--all"] })).toEqual(says("+by one"));
  expect(await call("undo")).toEqual(says("mistake"));
  expect(await call("claim", { paths: ["snapshot"] })).toEqual(says("snapshot"));
  await call("claim", { paths: ["notes.txt"] });
  expect(await call("commit", { message: "--everything" })).toEqual(says("Committed"));

  expect(repo.git("show", "--format=%s", "--name-only")).toBe("--everything\n\n--all\nsnapshot\n");
  expect(repo.status()).toEqual(PERSONS_WORK);
  expect(await call("commit", { message: "x", everything: true })).toEqual(says("everything", true));
  expect(await call("status", { cwd: "missing" })).toEqual(says("ENOENT", true));
});

test("of two agents it acts for the one that calls, also from another folder, and never guesses", async () => {
  const repo = dirtyRepo();
  await agentRuns(repo, "first", "touch a", "a");
  await agentRuns(repo, "second", "touch b", "b");
  const { call } = await connect(tmpWorkspace());

  expect(await call("commit", { message: "A", cwd: repo.dir })).toMatchObject({ isError: true });
  await call("commit", { message: "A", id: "second" }, { "x-codex-turn-metadata": { session_id: "first" } });
  expect(repo.git("show", "--format=", "--name-only")).toBe("a\n");
  expect(await call("diff", { id: "second" })).toEqual(says("+by second"));
});

test("it ends when its input does", async () => {
  expect(await handrail(tmpWorkspace(), ["mcp"])).toMatchObject({ exitCode: 0, stdout: "" });
});
