import { resolve } from "node:path";
import { HOOK_TIMEOUT_SECONDS, type HookEvent } from "./host.js";

// Giving up before the host does lets us say why.
const DEADLINE_MS = (HOOK_TIMEOUT_SECONDS - 10) * 1000;

/** Checks and records one event. Returns the reason to block its tool, or null. */
export async function handleEvent(event: HookEvent, protect: readonly string[]): Promise<string | null> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  if (event.type === "before-tool" && event.call.shell && protect.length > 0) {
    const { checkCommand } = await import("@handrail/checkout-guard");
    const { command, cwd } = event.call.shell;
    const protectedRoots = protect.map((dir) => resolve(dir));
    const verdict = await checkCommand(command, { cwd, protectedRoots, signal });
    if (verdict.blocked) return verdict.message;
  }
  const { recordEvent } = await import("./record-event.js");
  await recordEvent(event, signal);
  return null;
}
