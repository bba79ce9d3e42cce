import { messageOf } from "@handrail/basics";
import { isObject, type Payload } from "../events/payload.js";
import { HOOK_TIMEOUT_SECONDS, type Host } from "../hosts/host.js";
import { type HostName, hostNamed, senderOf } from "../hosts/hosts.js";
import { replyTo } from "./handle-hook.js";
import type { HookOptions } from "./session.js";

/** What a hook command must print and exit with. After a `failure`, both let the tool run. */
export interface CommandHookResult {
  stdout: string;
  exitCode: 0 | 1;
  failure?: string;
}

/** JSON starts with these bytes only in a byte order mark. `decodeText` knows that too, but is slow to load. */
const ENCODING_BY_FIRST_BYTE: Record<number, string> = { 255: "utf-16le", 254: "utf-16be" };

// Giving up before the host does lets us say why.
const DEADLINE_MS = (HOOK_TIMEOUT_SECONDS - 10) * 1000;

/** `handleHook` for a host that runs a command: takes the bytes of its stdin, and reports a fault in its result. */
export async function handleCommandHook(
  host: HostName,
  input: Uint8Array | Promise<Uint8Array>,
  options: HookOptions = {},
): Promise<CommandHookResult> {
  const adapter = hostNamed(host);
  let payload: Payload = {};
  try {
    payload = parse(await input);
    const startedAt = Date.now() - process.uptime() * 1000;
    return { stdout: print(await replyTo(adapter, payload, withDeadline(options), startedAt)), exitCode: 0 };
  } catch (error) {
    const exitCode = deniesOnFailure(adapter, payload, options.env ?? process.env) ? 0 : 1;
    return { stdout: print(adapter.reply({}, payload)), exitCode, failure: messageOf(error) };
  }
}

/** The first signal of a process takes a millisecond to make, and most events need none. */
function withDeadline(options: HookOptions): HookOptions {
  let { signal } = options;
  return {
    ...options,
    get signal() {
      signal ??= AbortSignal.timeout(DEADLINE_MS);
      return signal;
    },
  };
}

function parse(bytes: Uint8Array): Payload {
  let payload: unknown;
  const encoding = ENCODING_BY_FIRST_BYTE[bytes[0] ?? 0] ?? "utf-8";
  try {
    // Each PowerShell pipe on the way can add a byte order mark.
    payload = JSON.parse(new TextDecoder(encoding).decode(bytes).trimStart());
  } catch (cause) {
    throw new Error(`The hook's input is not JSON: ${messageOf(cause)}`, { cause });
  }
  if (!isObject(payload)) throw new Error("The hook's input is not a JSON object.");
  return payload;
}

function print(reply: Payload | null): string {
  return reply ? `${JSON.stringify(reply)}\n` : "";
}

function deniesOnFailure(host: Host, payload: Payload, env: NodeJS.ProcessEnv): boolean {
  return senderOf(host, payload).name === "copilot" || Boolean(env.COPILOT_CLI);
}
