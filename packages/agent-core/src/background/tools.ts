import type { When } from "@handrail/bg-isolation";
import { z } from "zod";
import { defineTool, requireApproval, type Tool, type ToolResult } from "../tools/tool.js";
import { describeApply } from "./describe-apply.js";
import type { Fleet } from "./fleet.js";
import { describeRun, describeStart } from "./report.js";

const scheduleSchema = z.object({
  cron: z.string().optional(),
  everyMs: z.number().optional(),
  at: z.string().optional().describe("An ISO 8601 time"),
  timeZone: z.string().optional().describe("An IANA name"),
});

/** The tools with which the model of a conversation at `origin` starts, reads and applies background runs. */
export function fleetTools(fleet: Fleet, origin: string | undefined): Tool[] {
  return [subagentTool(fleet, origin), fleetResultsTool(fleet, origin), applyRunTool(fleet)];
}

function said(ok: boolean, text: string): ToolResult {
  return { status: ok ? "ok" : "error", output: text, summary: text };
}

function subagentTool(fleet: Fleet, origin: string | undefined): Tool {
  return defineTool({
    name: "subagent",
    description:
      "Give a task to another agent that works in the background, now or on a schedule. It sees the files, but nothing of this conversation.",
    schema: z.object({
      task: z.string().trim().min(1),
      isolation: z
        .enum(["auto", "worktree", "none"])
        .default("auto")
        .describe(
          '"worktree": its own copy, for apply_run later. "none": in this folder. "auto": a worktree in a git repository',
        ),
      schedule: scheduleSchema.optional().describe("One of cron, everyMs and at. Leave it out to start now"),
    }),
    describe: ({ task }) => task,
    async run({ task, isolation, schedule }, context) {
      const when = schedule && whenOf(schedule);
      const what = when
        ? `Schedule a background run (${JSON.stringify(schedule)})`
        : "Start a background run";
      const where = isolation === "none" ? " in this folder" : "";
      const description = `${what}${where}, which runs commands without asking:\n${task}`;
      await requireApproval({ tool: "subagent", kind: "unattended", description }, context);

      const options = { task, isolation, meta: { origin } };
      if (when) return said(true, await fleet.schedule({ ...options, when, timeZone: schedule?.timeZone }));
      const result = await fleet.start({ ...options, signal: context.signal });
      return result.status === "started" ? said(true, describeStart(result)) : said(false, result.error);
    },
  });
}

function whenOf({ cron, everyMs, at }: z.infer<typeof scheduleSchema>): When {
  const [when, ...others] = [cron && { cron }, everyMs && { everyMs }, at && { at }].filter(Boolean);
  if (when && others.length === 0) return when;
  throw new Error("A schedule takes exactly one of cron, everyMs and at.");
}

function fleetResultsTool(fleet: Fleet, origin: string | undefined): Tool {
  return defineTool({
    name: "fleet_results",
    description:
      "Read the results of background runs that you have not seen yet, and list those still going.",
    schema: z.object({
      wait: z.boolean().default(false).describe("First wait for the runs that are still going"),
    }),
    readOnly: true,
    describe: ({ wait }) => (wait ? "(waiting)" : ""),
    async run({ wait }, { signal }) {
      for (const { runId } of wait ? await fleet.going(origin) : []) await fleet.runs.wait(runId, { signal });
      const lines = (await fleet.going(origin)).map(describeRun);
      await fleet.announce(origin, (text) => lines.unshift(text));
      const output = lines.join("\n\n") || "No background run is going, and none has a new result.";
      return { status: "ok", output, summary: output.split("\n")[0] ?? "" };
    },
  });
}

function applyRunTool(fleet: Fleet): Tool {
  return defineTool({
    name: "apply_run",
    description:
      "Merge the work of a finished background run into the workspace, all or nothing. It then counts as your change.",
    schema: z.object({ runId: z.string().min(1) }),
    describe: ({ runId }) => runId,
    async run({ runId }, context) {
      const id = await fleet.find(runId);
      const { ok, text } = describeApply(
        await context.step(() => fleet.runs.apply(id, { explain: true, signal: context.signal })),
      );
      return said(ok, text);
    },
  });
}
