import { randomUUID } from "node:crypto";
import { type Repo, tmpRepo } from "@handrail/testkit";
import { ToolGuard } from "@handrail/tool-guard";
import { type HookOptions, type HostName, handleHook } from "../src/index.js";

export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

/** A checkout in which the person has an uncommitted line. */
export function dirtyRepo(): Repo {
  const repo = tmpRepo({ "a.txt": LINES, "mine.txt": "old\n" });
  repo.write({ "mine.txt": "new\n" });
  return repo;
}

/** One conversation of a host, whose hooks run in this process. */
export function agent(host: HostName, cwd: string, options: HookOptions = {}) {
  const id = randomUUID();
  const send = (hook_event_name: string, fields: object = {}) =>
    handleHook(host, { hook_event_name, session_id: id, cwd, ...fields }, options);
  const [before, after] = host === "gemini" ? ["BeforeTool", "AfterTool"] : ["PreToolUse", "PostToolUse"];
  const record = (dir: string) => new ToolGuard({ cwd: dir, id }).commitGuard();
  return {
    id,
    send,
    record,
    /** Sends a call's two events around `happens`, which may return more fields for the second. */
    async call(tool_name: string, tool_input: object, happens: () => unknown) {
      await send(before, { tool_name, tool_input });
      return send(after, { tool_name, tool_input, ...Object(await happens()) });
    },
    /** The lines that a commit in `dir` would add or remove. */
    async lines(dir = cwd): Promise<string[]> {
      return (await (await record(dir)).changes()).patch.match(/^[+-](?![+-]{2}).*/gm) ?? [];
    },
  };
}
