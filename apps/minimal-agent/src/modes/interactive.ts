import { resolve } from "node:path";
import type { Approver } from "@handrail/agent-core";
import type { Settings } from "@handrail/agent-core/settings";
import { EXIT } from "../exit.js";
import { askApproval } from "../input/approval.js";
import { Keyboard } from "../input/keyboard.js";
import type { Options } from "../options.js";
import { Screen } from "../screen/screen.js";
import { textView } from "../screen/view.js";
import type { Session } from "../session.js";

const LEAVE = /^\/(exit|quit)$/;

/** Talks with the person until they leave. */
export async function runInteractive(
  model: string,
  options: Options,
  settings: Settings,
  stop: AbortSignal,
): Promise<number> {
  const screen = new Screen(process.stdout);
  screen.line(`minimal-agent with ${model} in ${resolve(options.directory)}`, "bold");
  screen.line("/help lists the commands. Ctrl-C stops a turn, Ctrl-D exits.", "dim");

  const keyboard = new Keyboard(screen, stop);
  // The model libraries load while the person types.
  const starting = import("../session.js").then(async ({ Session }) => {
    const session = await Session.start(options, settings, textView(screen));
    if (options.continue || options.resume)
      screen.line(`Going on in conversation ${session.conversation.id}.`, "dim");
    await session.agent
      .startScheduler()
      .catch((error: Error) => screen.line(`Schedules will not fire: ${error.message}`, "yellow"));
    return session;
  });
  starting.catch(() => keyboard.close());

  try {
    for (let line = await keyboard.prompt(); line !== undefined; line = await keyboard.prompt()) {
      if (LEAVE.test(line.trim())) break;
      if (line.trim() !== "") await takeTurn(line, starting, { screen, keyboard, options });
    }
  } finally {
    keyboard.close();
    await (await starting).agent.close();
  }
  return keyboard.interruptedTwice ? EXIT.interrupted : EXIT.done;
}

async function takeTurn(
  line: string,
  starting: Promise<Session>,
  { screen, keyboard, options }: { screen: Screen; keyboard: Keyboard; options: Options },
): Promise<void> {
  const signal = keyboard.nextInterrupt();
  const approve: Approver = async (request, asking) =>
    options.yes ? { status: "approved" } : askApproval(request, { screen, keyboard, signal: asking });
  await screen.whileSpinning(async () => (await starting).submit(line, { signal, approve }));
  screen.line("");
}
