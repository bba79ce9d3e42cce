import { join } from "node:path";
import { pathWithin } from "@handrail/basics";
import {
  defaultProtection,
  type RepairLoopResult,
  type RepairProgress,
  runRepairLoop,
} from "@handrail/repair-launcher";
import { diffOfLastTurn } from "@handrail/review";
import type { Conversation } from "./conversation.js";
import type { TurnIo } from "./turn/events.js";
import { pathList } from "./wording.js";

/** What {@link repair} takes. */
export interface RepairOptions extends TurnIo {
  /** A shell command that passes by exiting 0. */
  gate: string;
  maxAttempts?: number;
  /** Globs that no repair may change, beside the tests, the checkers' configuration and the gate's script. */
  protect?: readonly string[];
}

/** How a repair ended. "refused": a guard does not allow the gate. */
export interface RepairReport {
  status: RepairLoopResult["status"] | "refused";
  passed: boolean;
  text: string;
}

/** Runs the gate, and while it fails, has the conversation's model repair the workspace. Only the gate decides. */
export async function repair(conversation: Conversation, options: RepairOptions): Promise<RepairReport> {
  const { gate, maxAttempts, protect = [], ...io } = options;
  const notice = (text: string | undefined): void => {
    if (text) io.onEvent?.({ type: "notice", text: conversation.redact(text) });
  };
  const refusal = await conversation.executor.checkShell(gate, io.signal);
  if (refusal) return { status: "refused", passed: false, text: refusal };

  notice(
    `Protected from the repair: ${["tests", "the checkers' configuration", "the gate's own script", ...protect].join(", ")}.`,
  );
  const refused = new Set<string>();
  const edits: string[] = [];
  const onEvent: TurnIo["onEvent"] = (event) => {
    if (event.type === "tool-end" && event.result.diff) edits.push(event.result.diff);
    io.onEvent?.(event);
  };
  const result = await runRepairLoop({
    cwd: conversation.workspace,
    gate,
    maxAttempts,
    protect: [...defaultProtection(gate), ...protect],
    receiptDir: join(await conversation.openStateDir(), "repairs"),
    signal: io.signal,
    onProgress: (event) => notice(describeProgress(event, gate)),
    async diffOfRepair() {
      const { guard } = conversation;
      // Outside a repository there is no record, and only the file tools' edits are known.
      return conversation.redact((await guard.inRepository()) ? await diffOfLastTurn(guard) : edits.join(""));
    },
    async repair({ prompt, signal, forbids }) {
      edits.length = 0;
      const noting: TurnIo["forbids"] = async (path, content) => {
        const forbidden = (await forbids?.(path, content)) ?? false;
        if (forbidden) refused.add(pathWithin(conversation.workspace, path) ?? path);
        return forbidden;
      };
      const turn = await conversation.send(conversation.redact(prompt), {
        ...io,
        signal,
        onEvent,
        forbids: noting,
      });
      if (turn.status !== "done") throw new Error(turn.error ?? "The repair was stopped.");
      return turn.text;
    },
  });
  const passed = result.status === "passed" || result.status === "repaired";
  const tried =
    !passed && refused.size > 0 ? ` The model was kept from changing ${pathList([...refused])}.` : "";
  return { status: result.status, passed, text: conversation.redact(result.message + tried) };
}

function describeProgress(event: RepairProgress, gate: string): string | undefined {
  if (event.type === "gate-started") return `Running the gate: ${gate}`;
  if (event.type === "repair-started")
    return `The gate fails. Repair ${event.attempt} of ${event.maxAttempts}.`;
  return undefined;
}
