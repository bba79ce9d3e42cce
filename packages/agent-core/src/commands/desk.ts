import { type Answer, abridged, type Desk, textOf } from "@handrail/review";
import type { Approval, ApprovalRequest } from "../tools/tool.js";
import { oneLine } from "../wording.js";
import type { CommandContext, CommandResult } from "./command.js";

/** The conversation's record, as the person sees it. */
export async function deskOf(context: CommandContext): Promise<Desk> {
  const { conversation, signal, onEvent } = context;
  const { guard, workspace } = conversation;
  if (!(await guard.inRepository()))
    throw new Error(`${workspace} is not in a git repository, so the agent's changes are not recorded.`);
  const onWait = ({ id, doing }: { id: string; doing: string }): void =>
    onEvent?.({
      type: "notice",
      text: conversation.redact(`Waiting for ${id}, which is busy with: ${oneLine(doing)}`),
    });
  return {
    guard,
    workspace,
    by: "person",
    prefix: "/",
    call: { signal, onWait },
    confirm: async (lines) => (await askPerson(context, "presumed", lines.join("\n"))).status === "approved",
  };
}

/** Asks a question that no earlier "always" answers. */
export function askPerson(
  { approve, signal = new AbortController().signal, conversation: { redact } }: CommandContext,
  kind: ApprovalRequest["kind"],
  description: string,
  diff?: string,
): Promise<Approval> {
  return approve(
    { tool: "command", kind, once: true, description: redact(description), diff: diff && redact(diff) },
    signal,
  );
}

/** An answer as an app takes it. */
export function resultOf({ data, lines: all, patch, failed }: Answer): CommandResult {
  const lines = abridged(all);
  return { status: failed ? "error" : "ok", text: textOf(lines), lines, data, ...(patch && { diff: patch }) };
}
