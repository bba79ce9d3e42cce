import { quote } from "@handrail/basics";
import { lookUp, type Payload } from "../events/payload.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { cursor } from "./cursor.js";
import { gemini } from "./gemini.js";
import type { Host } from "./host.js";
import { opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";

/** An agent that Handrail can be installed in. */
export type HostName = "claude" | "codex" | "gemini" | "cursor" | "copilot" | "opencode" | "pi" | "qwen";

/** The adapter of each host. */
export const HOSTS: Record<HostName, Host> = { claude, codex, gemini, cursor, copilot, opencode, pi, qwen };

/** Every host's name. */
export const HOST_NAMES = Object.keys(HOSTS) as readonly HostName[];

/** The adapter for a name. */
export function hostNamed(name: string): Host {
  const host = lookUp(HOSTS, name);
  if (!host) throw new RangeError(`host must be one of ${HOST_NAMES.join(", ")}, not ${quote(name)}.`);
  return host;
}

/** Who really sent a payload: Cursor and Copilot also run the hooks in Claude Code's settings. */
export function senderOf(host: Host, payload: Payload): Host {
  if (host !== claude) return host;
  if ("cursor_version" in payload) return cursor;
  return "timestamp" in payload && !("permission_mode" in payload) ? copilot : claude;
}
