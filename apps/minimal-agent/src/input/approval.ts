import { type Approval, type ApprovalRequest, QUESTIONS } from "@handrail/agent-core";
import type { Screen } from "../screen/screen.js";
import type { Keyboard } from "./keyboard.js";

interface Asking {
  screen: Screen;
  keyboard: Keyboard;
  signal: AbortSignal;
  /** Runs a line that is a command and no answer, and says whether it was one. */
  runAside(line: string): Promise<boolean>;
}

/**
 * Shows a request in full and reads the answer. After a command it asks again. All else but a plain yes or always
 * is a no, with its words as the reason.
 */
export async function askApproval(request: ApprovalRequest, asking: Asking): Promise<Approval> {
  const { kind, description, diff, once } = request;
  const { screen, keyboard, signal, runAside } = asking;
  screen.line(QUESTIONS[kind], "yellow");
  screen.verbatim(`  ${description.replaceAll("\n", "\n  ")}`, "bold");
  if (diff) screen.edit(diff, { asking: true });

  const question = `[y]es, ${once ? "" : "[a]lways in this conversation, "}or [n]o and why: `;
  for (;;) {
    const answer = (await keyboard.ask(question, signal))?.trim();
    if (answer === undefined) return { status: "denied" };
    if (await runAside(answer)) return signal.aborted ? { status: "denied" } : askApproval(request, asking);
    if (/^y(es)?$/i.test(answer)) return { status: "approved" };
    const always = /^a(lways)?$/i.test(answer);
    if (always && !once) return { status: "approved", always };
    if (answer !== "" && !always)
      return { status: "denied", reason: answer.replace(/^no?($|[,:.]\s*)|^n\s+/i, "") || undefined };
  }
}
