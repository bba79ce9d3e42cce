import { UsageError } from "../terminal/failure.js";
import type { Host } from "./host.js";
import { claude } from "./hosts/claude.js";
import { codex } from "./hosts/codex.js";
import { cursor } from "./hosts/cursor.js";
import { gemini } from "./hosts/gemini.js";

const HOSTS = new Map(Object.entries({ claude, codex, gemini, cursor }));

/** The hosts' names on the command line, for messages. */
export const HOST_NAMES: string = [...HOSTS.keys()].join(", ");

/** The adapter for a name on the command line. */
export function hostNamed(name: string): Host {
  const host = HOSTS.get(name);
  if (!host) throw new UsageError(`HOST must be one of ${HOST_NAMES}, not ${JSON.stringify(name)}.`);
  return host;
}
