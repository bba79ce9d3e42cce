import type { z } from "zod";
import { firstSentence } from "../wording.js";

/** How a tool call ended. "refused" means that a guard or the person said no, and nothing was done. */
export interface ToolResult {
  status: "ok" | "error" | "refused";
  /** For the model. */
  output: string;
  /** One line for people. */
  summary: string;
  /** A unified diff of an edit. */
  diff?: string;
  /** The workspace-relative paths that the call changed. Outside a repository, a command's are not known. */
  changed?: string[];
}

/** A question to the person, asked before anything is done. */
export interface ApprovalRequest {
  tool: string;
  /** "discard" is a command that takes the person's uncommitted work. "presumed" and "hunk" come from slash commands. */
  kind: "shell" | "edit" | "unattended" | "discard" | "presumed" | "hunk";
  /** An earlier "always" does not answer it, and none is offered. */
  once?: true;
  /** What will happen. For "shell" it is the whole command, which can have several lines. */
  description: string;
  diff?: string;
}

/** How an app puts each kind of request to the person. */
export const QUESTIONS: Record<ApprovalRequest["kind"], string> = {
  shell: "Run this command?",
  edit: "Make this edit? Outside a repository there is no /undo.",
  unattended: "Start this? It will run commands without asking.",
  discard: "Run this command? It discards uncommitted work of yours, which /undo brings back.",
  presumed: "These changed while a command ran, so they may be yours. Go on?",
  hunk: "Commit this hunk?",
};

/** The person's answer. The model is told the `reason`. */
export type Approval = { status: "approved"; always?: boolean } | { status: "denied"; reason?: string };

/** Asks the person. It settles soon after `signal` aborts. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<Approval>;

/** What one call may use. */
export interface ToolContext {
  signal: AbortSignal;
  approve: Approver;
  /** Gets a command's output as it comes. */
  onOutput?: (text: string) => void;
  /** During a repair: whether a file that holds `content` would end the repair as tampered. */
  forbids?: (absolute: string, content: Uint8Array) => Promise<boolean>;
  /** Runs a mutation through tool-guard. Without `paths` or `command`, it owns all that changes meanwhile. */
  step<T>(action: () => Promise<T>, call?: StepCall): Promise<T>;
}

/** What a step does, as far as it is known beforehand. */
export interface StepCall {
  /** The workspace-relative files that it writes. */
  paths?: string[];
  command?: string;
  /** `command` is the project's own test command. */
  check?: boolean;
  /** The files of the person's that they agreed to have `command` discard. */
  discard?: string[];
  /** The background commands that run meanwhile. */
  alongside?: string[];
}

/** One thing that the model can do. */
export interface Tool<Args = unknown> {
  name: string;
  /** For the model. */
  description: string;
  schema: z.ZodType<Args>;
  /** A tool that only reads may run beside others. The rest take turns. */
  readOnly?: boolean;
  /** The call in one line, for people. */
  describe(args: Args): string;
  /** What it throws reaches the model as an error result. */
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}

/** Infers a tool's argument type from its schema. */
export function defineTool<Args>(tool: Tool<Args>): Tool<Args> {
  return tool;
}

/** Thrown to end a call that a guard or the person does not allow. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly summary: string = message,
  ) {
    super(message);
  }
}

/** tool-guard's no, as the end of a call. */
export function refusalOf({ message }: { message: string }): Refusal {
  return new Refusal(message, firstSentence(message));
}

/** Asks the person, and throws a {@link Refusal} unless they agree. */
export async function requireApproval(request: ApprovalRequest, context: ToolContext): Promise<void> {
  const approval = await context.approve(request, context.signal);
  context.signal.throwIfAborted();
  if (approval.status === "approved") return;
  const reason = approval.reason
    ? `: ${approval.reason}`
    : ". Do not try it another way; ask what to do instead.";
  throw new Refusal(`This call was not approved, so nothing was done${reason}`, "not approved");
}
