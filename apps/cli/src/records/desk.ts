import { GitCommitGuard, type Holder } from "@handrail/commit-guard";
import { agentOfShell, type ShellAgent } from "@handrail/hosts";
import { type Desk, findWorkspace, oneLine } from "@handrail/review";
import { confirm } from "../terminal/confirm.js";
import { UsageError } from "../terminal/failure.js";
import { warn } from "../terminal/output.js";

/** A desk, and the agent in whose shell the command was typed, if any. */
export interface Here extends Desk {
  shell: ShellAgent | undefined;
}

/** The checkout around the current folder, seen by whoever typed the command, with no agent chosen yet. */
export async function deskHere(): Promise<Here> {
  const cwd = process.cwd();
  const workspace = await findWorkspace(cwd);
  if (workspace === null) throw new UsageError(`${cwd} is not in a git checkout. Run it inside one.`);
  const shell = await agentOfShell({ cwd });
  // Some agents give their commands a terminal, on which nobody types.
  const by = shell ? "model" : process.stdin.isTTY ? "person" : "script";
  return {
    guard: new GitCommitGuard(workspace),
    workspace,
    cwd,
    prefix: "handrail ",
    by,
    shell,
    call: { onWait: sayWaiting },
    confirm: (lines, question) => confirm(lines, by === "person" ? question : undefined),
  };
}

/** Says for whom a command has to wait. */
export function sayWaiting({ id, doing }: Holder): void {
  warn(`Waiting for ${id}, which is busy with: ${oneLine(doing)}`);
}
