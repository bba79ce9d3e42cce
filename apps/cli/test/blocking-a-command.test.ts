import { gitShim, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { handrail, handrailJson, sendEvent } from "./handrail.js";
import { HOSTS, payloads } from "./hosts.js";

const RESET = "git reset --hard";
const reason = expect.stringContaining("reset");
const DENY_A = {
  hookSpecificOutput: {
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: reason,
  },
};
const REPLIES = {
  claude: { deny: DENY_A, none: "" },
  codex: { deny: DENY_A, none: "" },
  gemini: { deny: { decision: "deny", reason }, none: "{}\n" },
  cursor: {
    deny: { permission: "deny", user_message: reason, agent_message: reason },
    none: '{"permission":"allow"}\n',
  },
};

test.each(HOSTS)("%s is answered in its own form", async (host) => {
  const { dir } = tmpRepo({ a: "" });
  const ask = (command: string) =>
    sendEvent(host, payloads(host, dir).shell(command).before, "--protect", dir);

  const blocked = await ask(RESET);

  expect([blocked.exitCode, JSON.parse(blocked.stdout)]).toEqual([0, REPLIES[host].deny]);
  expect(await ask("git status")).toMatchObject({ exitCode: 0, stdout: REPLIES[host].none, stderr: "" });
});

test("Claude Code's hook, run by Cursor, blocks in Claude Code's form and still never says allow", async () => {
  const { dir } = tmpRepo({ a: "" });
  const ask = (command: string) => {
    const tool = {
      hook_event_name: "preToolUse",
      tool_name: "Shell",
      tool_input: { command, working_directory: dir },
    };
    return sendEvent("claude", { ...payloads("cursor", dir).prompt, ...tool }, "--protect", dir);
  };

  expect(JSON.parse((await ask(RESET)).stdout)).toEqual(DENY_A);
  expect(await ask("ls")).toMatchObject({ exitCode: 0, stdout: "" });
});

test("Gemini's dir_path says where the command runs", async () => {
  const repo = tmpRepo({ a: "" });
  repo.git("init", "-q", "nested");
  const call = {
    ...payloads("gemini", repo.dir).shell(RESET).before,
    tool_input: { command: RESET, dir_path: "nested" },
  };

  expect((await sendEvent("gemini", call, "--protect", repo.dir)).stdout).toBe("{}\n");
  expect((await sendEvent("gemini", call, "--protect", repo.path("nested"))).stdout).toContain("deny");
});

test("an alias is looked up in the checkout's own configuration", async () => {
  const repo = tmpRepo({ a: "" });
  repo.git("config", "alias.wipe", "reset --hard");

  expect(await handrailJson(repo.dir, "check", "--protect", ".", "git wipe")).toMatchObject({
    message: reason,
  });
});

test("without --protect a hook blocks nothing", async () => {
  const { before } = payloads("claude", tmpRepo({ a: "" }).dir).shell(RESET);

  expect(await sendEvent("claude", before)).toMatchObject({ exitCode: 0, stdout: "" });
});

test("a block, a read and a prompt run no git", async () => {
  const { dir } = tmpRepo({ a: "" });
  const { shell, prompt } = payloads("claude", dir);
  const shim = gitShim();

  for (const event of [shell(RESET).before, { ...shell("").before, tool_name: "Read" }, prompt]) {
    const options = { input: JSON.stringify(event), env: { PATH: shim.PATH } };
    expect(await handrail(dir, ["hook", "claude", "--protect", dir], options)).toMatchObject({ exitCode: 0 });
  }

  expect(shim.calls()).toEqual([]);
});

test("check gives the verdict as its exit code, with the reason", async () => {
  const [{ dir }, elsewhere] = [tmpRepo({ "sub/a": "" }), tmpWorkspace()];

  expect(await handrail(`${dir}/sub`, ["check", RESET])).toMatchObject({ exitCode: 1, stdout: reason });
  expect(await handrail(dir, ["check", "git log"])).toMatchObject({ exitCode: 0, stdout: "allowed\n" });
  expect(await handrailJson(elsewhere, "check", RESET)).toEqual({ blocked: false });
  expect(await handrailJson(dir, "check", "--protect", tmpRepo().dir, RESET)).toEqual({ blocked: false });
  expect(await handrailJson(elsewhere, "check", "--protect", dir, "--cwd", dir, RESET)).toEqual({
    blocked: true,
    root: dir,
    message: reason,
  });
});
