import type { Isolation } from "@handrail/bg-isolation";
import { startHost } from "../background/handshake.js";
import { type JsonOption, listing, report, warn } from "../terminal/output.js";
import { abortOn } from "../terminal/signals.js";

interface BgOptions extends JsonOption {
  isolation: Isolation | "auto";
  timeout?: number;
  setup?: string;
  carry: boolean;
}

/** `handrail bg`: starts a command that outlives this shell, and returns once it is running. */
export async function bg(command: string[], options: BgOptions): Promise<number> {
  // Not SIGHUP: a run outlives its terminal from the start.
  const signal = abortOn("SIGINT", "SIGTERM");
  const result = await startHost(
    {
      command,
      task: command.map((word) => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word))).join(" "),
      isolation: options.isolation,
      timeoutMs: options.timeout,
      setup: options.setup === undefined ? undefined : { command: options.setup },
      carryUncommitted: options.carry,
    },
    signal,
  );
  if (result.status === "failed") {
    report(options, result, []);
    warn(`The run did not start. ${result.error.replace(/isolation: "none"/g, "--isolation none")}`);
    return 1;
  }
  const { runId, isolation, unseen } = result;
  report(options, result, [
    `Started ${runId} ${isolation === "worktree" ? "in a worktree of its own" : "in this folder, not isolated"}.`,
    ...listing("It does not see these as you have them:", unseen),
    `Follow it with: handrail logs --follow ${runId}`,
  ]);
  return 0;
}
