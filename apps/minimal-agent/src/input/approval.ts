import type { Approval, ApprovalRequest } from "@handrail/agent-core";
import type { Screen } from "../screen/screen.js";
import type { Keyboard } from "./keyboard.js";

const HEADINGS: Record<ApprovalRequest["kind"], string> = {
  shell: "Run this command?",
  edit: "Make this edit? Outside a repository there is no /undo.",
  unattended: "Start this? It will run commands without asking.",
};

/** Shows a request in full and reads the answer. All but a plain yes or always is a no, with its words as the reason. */
export async function askApproval(
  { kind, description, diff }: ApprovalRequest,
  { screen, keyboard, signal }: { screen: Screen; keyboard: Keyboard; signal: AbortSignal },
): Promise<Approval> {
  screen.line(HEADINGS[kind], "yellow");
  screen.verbatim(`  ${description.replaceAll("\n", "\n  ")}`, "bold");
  if (diff) screen.edit(diff, { asking: true });

  let answer: string | undefined = "";
  while (answer === "")
    answer = (await keyboard.ask("[y]es, [a]lways in this conversation, or [n]o and why: ", signal))?.trim();
  if (answer === undefined) return { status: "denied" };
  if (/^y(es)?$/i.test(answer)) return { status: "approved" };
  if (/^a(lways)?$/i.test(answer)) return { status: "approved", always: true };
  return { status: "denied", reason: answer.replace(/^no?($|[,:.]\s*)|^n\s+/i, "") || undefined };
}
