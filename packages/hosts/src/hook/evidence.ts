import type { AfterOptions } from "@handrail/tool-guard";
import type { Call } from "../events/event.js";
import { formerText } from "./former.js";

/** A host needs time to get from a tool's end to our start. Too little of it would give the tool's own write to the person. */
const HOST_DELAY_MS = 300;

/** What tells the tool's changes from those that the person saved while the host waited for permission. */
export async function evidenceOf(call: Call, wasAsked: boolean, calledAt: number): Promise<AfterOptions> {
  const former: Record<string, string | null> = {};
  let isKnown = call.files !== undefined;
  for (const write of call.files ?? []) {
    const text = await formerText(write, wasAsked);
    if (text !== undefined) former[write.path] = text;
    else if (write.edits) isKnown = false;
  }
  // On a busy machine the host is as slow as we are, so our own time counts twice.
  const sinceToolEnded = 2 * Math.ceil(Date.now() - calledAt) + HOST_DELAY_MS;
  // The last write to a file tool's file is the tool's, whenever it was.
  const durationMs = call.files && !call.failed ? undefined : call.durationMs;
  return {
    former,
    failed: call.failed,
    durationMs: durationMs === undefined ? undefined : durationMs + sinceToolEnded,
    // A duration dates a file's last write only, so it cannot clear a file that both have written.
    asked: wasAsked && !isKnown,
  };
}
