import { fileURLToPath } from "node:url";
import { runProgram, tmpRepo } from "@handrail/testkit";
import { medians, type Row, type Suite, scaled, sizeOf, time } from "../measure.js";

const BIN = fileURLToPath(new URL("../../../apps/cli/bin/handrail.js", import.meta.url));

/** Times a whole Node process, and refuses the figure if the process did not do what was meant. */
function timeNode(args: string[], exitCode: number, input = ""): Promise<number> {
  return time(async () => {
    const result = await runProgram(process.execPath, args, { input });
    if (result.exitCode !== exitCode) throw new Error(`${args.join(" ")}: ${result.stdout}${result.stderr}`);
  });
}

export const suite: Suite = async function* (scale) {
  const files = scaled(100, scale);
  const repo = tmpRepo(Object.fromEntries(Array.from({ length: files }, (_, n) => [`${n}.txt`, `${n}\n`])));
  repo.write({ "0.txt": "the person's edit\n", "empty.cjs": "" });
  let call = 0;
  const hook = (hook_event_name: string, command?: string): Promise<number> => {
    const tool = command && { tool_name: "Bash", tool_input: { command }, tool_use_id: `call-${call}` };
    const input = JSON.stringify({ hook_event_name, session_id: "bench", cwd: repo.dir, ...tool });
    return timeNode([BIN, "hook", "claude", "--protect", repo.dir], 0, input);
  };

  const took = await medians(25, {
    node: () => timeNode([repo.path("empty.cjs")], 0),
    check: () => timeNode([BIN, "check", "--protect", repo.dir, "--cwd", repo.dir, "git reset --hard"], 1),
    block: () => hook("PreToolUse", "git reset --hard"),
    prompt: () => hook("UserPromptSubmit"),
    saved: () => {
      repo.write({ "0.txt": `the person's edit ${call}\n` });
      return timeNode([BIN, "saved", repo.path("0.txt")], 0);
    },
    beforeRead: () => hook("PreToolUse", "git status --short | head"),
    afterRead: () => hook("PostToolUse", "git status --short | head"),
    before: () => hook("PreToolUse", "./generate"),
    after: () => {
      repo.write({ "made.txt": `${call}\n` });
      return hook("PostToolUse", "./generate").finally(() => call++);
    },
  });
  const row = (name: string, ours: number, ratio: number): Row => ({
    name,
    size: sizeOf(files, "files"),
    unit: "ms",
    ours,
    baseline: { name: "bare Node", value: took.node },
    target: { ratio },
  });
  yield row("handrail check", took.check, 1.7);
  yield row("handrail saved (no git)", took.saved, 1.8);
  yield row("hook that blocks (no git)", took.block, 1.7);
  yield row("hook on a prompt (no git)", took.prompt, 1.7);
  yield row("hook before a command that reads (no git)", took.beforeRead, 1.8);
  yield row("hook after a command that reads (no git)", took.afterRead, 1.8);
  yield row("hook before a shell tool (snapshots)", took.before, 4.5);
  yield row("hook after a shell tool (snapshots)", took.after, 4.5);
};
