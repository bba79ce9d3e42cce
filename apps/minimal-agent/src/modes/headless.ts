import type { Approver } from "@handrail/agent-core";
import type { Settings } from "@handrail/agent-core/settings";
import { EXIT } from "../exit.js";
import type { Options, RepairOptions } from "../options.js";
import { printJson } from "../screen/json.js";
import { Screen } from "../screen/screen.js";
import { textView, type View } from "../screen/view.js";

const NEEDS_YES = "nobody is here to ask, and minimal-agent was started without --yes.";

/** Does one task with nobody to ask. The answer goes to stdout, and the progress to stderr. */
export async function runHeadless(
  task: string | RepairOptions,
  options: Options,
  settings: Settings,
  signal: AbortSignal,
): Promise<number> {
  const answer = new Screen(process.stdout);
  const watched = answer.live && process.stderr.isTTY && !options.json;
  const view: View = options.json
    ? printJson
    : textView(answer, watched ? answer : new Screen(process.stderr));
  const approve: Approver = async ({ kind }) => {
    if (kind === "hunk") return { status: "denied", reason: "nobody is here to pick hunks." };
    if (options.yes || kind === "edit" || kind === "presumed") return { status: "approved" };
    view({ type: "notice", text: "Commands run only with --yes." });
    return { status: "denied", reason: NEEDS_YES };
  };

  const { Session } = await import("../session.js");
  const session = await Session.start(options, settings, view);
  const work = async (): Promise<number> => {
    const control = { signal, approve };
    const succeeded = await (typeof task === "string"
      ? session.submit(task, control)
      : session.repair(task, control));
    const runs = await session.agent.waitForRuns(signal);
    return succeeded && runs.every(({ status }) => status === "completed") ? EXIT.done : EXIT.failed;
  };
  return (watched ? answer.whileSpinning(work) : work()).finally(() => session.agent.close());
}
