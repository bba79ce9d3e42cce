import type { ModelReply, ModelRequest } from "@handrail/testkit";
import { statement, tagsIn } from "../world/text.js";
import type { World } from "../world/world.js";
import { beginLine, commandFor } from "./calls.js";

/** Plays a run's model. It writes two lines: to a file of its own in a worktree, or else beside everybody's. */
export function replyToSubagent(world: World, { prompt, step, history }: ModelRequest): ModelReply {
  const { account } = world;
  const task = tagsIn(prompt, "TASK").at(-1) ?? "";
  const isInPlace = prompt.includes(`${task} in place`);
  // Each call's id is its line's tag, which the command prints once it has written.
  const done = history.flatMap((item) =>
    item.kind === "result" && item.text.split("\n").includes(item.id) ? [item.id] : [],
  );
  world.busy.delete(task);
  if (!isInPlace) account.runLines.set(task, done);
  const last = history.at(-1);
  for (const line of account.lines)
    if (last?.kind === "result" && line.tag === last.id && done.includes(line.tag)) account.finish(line);
  if (step === 2) return { text: "Done." };

  const line = isInPlace ? beginLine(world, { writer: task, by: "run", turn: task }) : undefined;
  const id = line?.tag ?? world.tag("RUN");
  const write = line ? commandFor(world, line) : `echo '${statement(id)}' >> ${task}.js`;
  world.story.push(`  ${task}: ${write}`);
  return { calls: [{ id, name: "run_shell", input: { command: `${write} && echo ${id}` } }] };
}
