import { demand, isInside, messageOf, realPath } from "@handrail/basics";
import type { HookEvent } from "../events/event.js";
import { isObject, type Payload } from "../events/payload.js";
import type { Answer, Host } from "../hosts/host.js";
import { type HostName, hostNamed, senderOf } from "../hosts/hosts.js";
import { afterCall, beforeCall } from "./calls.js";
import { addNotes } from "./notes.js";
import { type HookOptions, openSession, type Session } from "./session.js";
import { endTurn, startConversation, startTurn } from "./turns.js";

/** Checks and records one event of a host, and returns the reply in that host's form. `{}` is no objection. */
export async function handleHook(
  host: HostName,
  payload: object,
  options: HookOptions = {},
): Promise<Record<string, unknown>> {
  const adapter = hostNamed(host);
  demand(isObject(payload), "payload", "an object", payload);
  return (await replyTo(adapter, payload, options, Date.now())) ?? {};
}

/** As {@link handleHook}, but null where the host wants to hear nothing. */
export async function replyTo(
  host: Host,
  payload: Payload,
  options: HookOptions,
  calledAt: number,
): Promise<Payload | null> {
  const sender = senderOf(host, payload);
  const event = sender.read(payload);
  const answer = event ? await answerTo(event, await openSession(sender, event, options, calledAt)) : {};
  // Cursor takes Claude Code's replies from Claude Code's hooks.
  return (sender.name === "cursor" ? host : sender).reply(answer, payload);
}

async function answerTo(event: HookEvent, session: Session): Promise<Answer> {
  const { within } = session.options;
  if (within && !isInside(await realPath(within), await realPath(session.project))) return {};
  try {
    return await act(event, session);
  } catch (error) {
    // Most hosts hide a hook's failure. `handrail doctor` shows this.
    await addNotes(session, { type: "failed", message: messageOf(error), folder: session.project });
    throw error;
  }
}

async function act(event: HookEvent, session: Session): Promise<Answer> {
  switch (event.type) {
    case "start":
      return startConversation(session, event.forgot);
    case "prompt":
      return startTurn(session, event.text);
    case "before":
      return beforeCall(event.call, session);
    case "asked":
      await addNotes(session, { type: "asked" });
      return {};
    case "after":
      return afterCall(event.call, session);
    case "stop":
      return endTurn(session);
  }
}
