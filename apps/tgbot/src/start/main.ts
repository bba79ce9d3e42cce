import { setFlagsFromString } from "node:v8";
import { isSetupError, loadSettings } from "@handrail/agent-core/settings";
import { describeError } from "../telegram/api.js";
import { assemble } from "./assemble.js";
import type { Flags } from "./command-line.js";
import { Lifetime } from "./lifetime.js";
import { serve } from "./serve.js";

/** Runs the bot until it is told to end or cannot go on, and returns the exit code. */
export async function main(flags: Flags, entryUrl: string): Promise<number> {
  // Left alone, V8 lets garbage pile up to four times the live heap, which a bot that runs for weeks has no use for.
  setFlagsFromString("--heap-growing-percent=50");
  let redact = (text: string): string => text;
  const log = (line: string): void => console.error(`tgbot: ${redact(line).replace(/\p{Cc}+/gu, " ")}`);
  const lifetime = new Lifetime(log);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => lifetime.end());
  // Node would print the whole error, and grammY's can hold the token.
  process.on("uncaughtException", (error) => lifetime.fail(error));

  try {
    const settings = await loadSettings({
      flags: { AI_MODEL: flags.model, TGBOT_WORKSPACE: flags.workspace },
      configFile: flags.config,
    });
    redact = settings.redact;
    const bot = await assemble({ flags, settings, entryUrl, lifetime, log });
    await Promise.race([serve(bot), lifetime.overdue()]);
  } catch (error) {
    if (error !== lifetime.ending.reason) lifetime.fail(error);
  }

  if (!lifetime.failure) return 0;
  log(describeError(lifetime.failure.error));
  return isSetupError(lifetime.failure.error) ? 2 : 1;
}
