import { randomUUID } from "node:crypto";
import { type Approval, type ApprovalRequest, QUESTIONS } from "@handrail/agent-core";
import { inert } from "@handrail/basics";
import type { Place } from "../telegram/place.js";
import { type Part, type Piece, toPieces } from "../text/pieces.js";
import { buttonsFor, NO_LONGER_OPEN } from "./buttons.js";
import { showDiff } from "./diff.js";
import { duration } from "./duration.js";
import type { Messenger } from "./messenger.js";

interface Outcome {
  approval: Approval;
  /** Shown below the request from then on. */
  verdict: string;
}

interface OpenRequest {
  place: Place;
  messageId?: number;
  settle(outcome: Outcome): void;
}

const CHOICES = {
  yes: { approval: { status: "approved" }, verdict: "Approved." },
  always: { approval: { status: "approved", always: true }, verdict: "Approved for this conversation." },
  no: { approval: { status: "denied" }, verdict: "Refused." },
} satisfies Record<string, Outcome>;

/** The questions that turns are waiting on. Each takes one answer. */
export class Approvals {
  readonly #open = new Map<string, OpenRequest>();

  constructor(private readonly bot: Messenger) {}

  /** Asks in the chat. Silence, a stop and a question that cannot be delivered all count as a refusal. */
  async ask(place: Place, request: ApprovalRequest, signal: AbortSignal): Promise<Approval> {
    const { config, sender, lifetime } = this.bot;
    const id = randomUUID();
    const answered = new AbortController();
    const open: OpenRequest = {
      place,
      settle: (outcome) => {
        this.#open.delete(id);
        answered.abort(outcome);
      },
    };
    const outcome = new Promise<Outcome>((resolve) => {
      answered.signal.addEventListener("abort", () => resolve(answered.signal.reason));
    });
    this.#open.set(id, open);

    const stop = (): void => open.settle(refusal("the turn was stopped", "Stopped."));
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop, { signal: answered.signal });
    const silence = `nobody answered within ${duration(config.approvalSeconds)}`;
    const expire = (): void => open.settle(refusal(silence, `Expired: ${silence}. Refused.`));
    const expiry = setTimeout(expire, config.approvalSeconds * 1000);

    const converse = async (): Promise<void> => {
      const { messageId, piece } = await this.#show(place, id, request, answered.signal);
      open.messageId = messageId;
      const line = `\n\n${(await outcome).verdict}`;
      const settled = { html: piece.html + line, plain: piece.plain + line };
      await sender.edit(place, messageId, settled);
    };
    const onFault = (error: unknown): void => {
      open.settle(refusal("the question could not be shown to the user", ""));
      if (error !== answered.signal.reason) throw error;
    };
    lifetime.attempt(`show a request in chat ${place}`, converse().catch(onFault));

    const { approval } = await outcome;
    clearTimeout(expiry);
    return approval;
  }

  /** Takes a pressed button as the answer, and returns what to tell the one who pressed. */
  answer(place: Place, id: string, choice: keyof typeof CHOICES): string {
    const open = this.#open.get(id);
    if (open?.place !== place) return NO_LONGER_OPEN;
    open.settle(CHOICES[choice]);
    return CHOICES[choice].verdict;
  }

  /** Takes a reply to an open request as a refusal with a reason. Returns whether that is what it replied to. */
  refuseByReply(place: Place, messageId: number, reason: string): boolean {
    const open = [...this.#open.values()].find(
      (open) => open.place === place && open.messageId === messageId,
    );
    open?.settle(refusal(reason, "Refused; the model has your reply."));
    return open !== undefined;
  }

  /** Whether a turn in `place` is waiting for an answer. */
  isWaiting(place: Place): boolean {
    return [...this.#open.values()].some((open) => open.place === place);
  }

  async #show(
    place: Place,
    id: string,
    { kind, description, diff, once }: ApprovalRequest,
    signal: AbortSignal,
  ): Promise<{ messageId: number; piece: Piece }> {
    const { sender, redact } = this.bot;
    const parts: Part[] = [QUESTIONS[kind], { code: inert(description) }];
    if (diff) parts.push(await showDiff(diff, place, this.bot, signal));
    const pieces = toPieces(parts, redact);
    // There is at least one, since the question is never empty.
    const piece = pieces.pop() as Piece;
    for (const earlier of pieces) await sender.send(place, earlier, { signal });
    const buttons = once ? buttonsFor(id, "yes", "no") : buttonsFor(id, "yes", "always", "no");
    return { piece, messageId: await sender.send(place, piece, { signal, buttons }) };
  }
}

function refusal(reason: string, verdict: string): Outcome {
  return { approval: { status: "denied", reason }, verdict };
}
