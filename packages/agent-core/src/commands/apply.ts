import type { Conflict } from "@handrail/bg-isolation";
import { describeApply } from "../background/describe-apply.js";
import { pathList } from "../wording.js";
import { takeFlags } from "./arguments.js";
import { type Command, failed, ok } from "./command.js";

export const applyCommand: Command = {
  name: "apply",
  usage: "RUN [--skip-conflicts] [--markers]",
  description: "Merge a background run's work into your files",
  async run(argument, { agent: { fleet }, conversation, signal }) {
    const [flags, run] = takeFlags(argument, "skip-conflicts", "markers");
    const runId = await fleet.find(run);
    const options = {
      skipConflicts: flags.has("skip-conflicts"),
      markers: flags.has("markers"),
      explain: true,
    };
    await conversation.guard.checkpoint({ label: `/apply ${runId}` });
    const recorded: string[] = [];
    const result = await conversation.executor.step(() => fleet.runs.apply(runId, { ...options, signal }), {
      signal,
      onFinished: ({ changed }) => recorded.push(...changed),
    });
    const { ok: succeeded, text } = describeApply(result);
    if (result.status === "conflict") return failed(text, ...waysPast(result.conflicts ?? [], runId));
    if (result.status !== "applied") return succeeded ? ok(text) : failed(text);
    await conversation.tell(`The person applied background run ${runId}. ${text}`);
    return ok(text, describeCover(recorded, result.paths));
  },
};

function waysPast(conflicts: Conflict[], runId: string): string[] {
  const skip = `To apply the other files: /apply ${runId} --skip-conflicts`;
  // A binary or deleted file cannot hold markers.
  const markable = conflicts.filter(({ hunks }) => hunks.length > 0);
  if (markable.length === 0) return [skip];
  const flags = markable.length < conflicts.length ? "--markers --skip-conflicts" : "--markers";
  return [skip, `To get both versions in the file: /apply ${runId} ${flags}`];
}

function describeCover(recorded: string[], applied: string[]): string {
  if (recorded.length >= applied.length) return "/commit and /undo now cover it.";
  const covered = recorded.length > 0 ? `only ${pathList(recorded)}` : "none of it";
  return `/commit and /undo cover ${covered}: they see no file that is ignored or outside the workspace.`;
}
