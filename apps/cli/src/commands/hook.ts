import { parseArgs } from "node:util";
import { handleEvent } from "../hooks/handle-event.js";
import type { Host } from "../hooks/host.js";
import { hostNamed } from "../hooks/hosts.js";
import { type Payload, readPayload } from "../hooks/payload.js";
import { stdinIsTerminal, writeOnce } from "../terminal/descriptors.js";
import { messageOf, UsageError } from "../terminal/failure.js";
import { warn } from "../terminal/output.js";

/** `handrail hook`: answers one event of a host. */
export async function hook(args: string[]): Promise<number> {
  if (await stdinIsTerminal())
    throw new UsageError("An agent calls hook, with JSON on stdin. See handrail install.");
  const input = await readPayload().catch((error: unknown) => new Error(messageOf(error)));
  const payload = input instanceof Error ? {} : input;
  let call: { host: Host; protect: string[] };
  try {
    call = readArguments(args);
  } catch (error) {
    // A person gets a usage error. To a host, that exit code would mean "block the tool".
    if ("hook_event_name" in payload) return failOpen(error);
    throw error;
  }
  try {
    if (input instanceof Error) throw input;
    const event = call.host.read(payload);
    await answer(call.host, payload, event && (await handleEvent(event, call.protect)));
    return 0;
  } catch (error) {
    await answer(call.host, payload, null);
    return failOpen(error);
  }
}

function readArguments(args: string[]): { host: Host; protect: string[] } {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { protect: { type: "string", multiple: true } },
  });
  return { host: hostNamed(positionals.join(" ")), protect: values.protect ?? [] };
}

async function answer(host: Host, payload: Payload, objection: string | null): Promise<void> {
  const reply = objection === null ? host.noObjection(payload) : host.deny(objection);
  if (reply) await writeOnce(`${JSON.stringify(reply)}\n`);
}

/** Every host takes exit code 1 for a failed hook, and runs the tool. */
function failOpen(error: unknown): number {
  warn(`The hook failed, and did not stop the agent: ${messageOf(error)}`);
  return 1;
}
