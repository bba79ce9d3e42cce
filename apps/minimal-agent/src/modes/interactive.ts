import { resolve } from "node:path";
import type { Settings } from "@handrail/agent-core/settings";
import { EXIT } from "../exit.js";
import { PromptHistory } from "../input/history.js";
import { Keyboard } from "../input/keyboard.js";
import type { Options } from "../options.js";
import { Screen } from "../screen/screen.js";

/** Talks with the person until they leave. */
export async function runInteractive(
  model: string,
  options: Options,
  settings: Settings,
  stop: AbortSignal,
): Promise<number> {
  const screen = new Screen(process.stdout);
  const workspace = resolve(options.directory);
  screen.line(`minimal-agent with ${model} in ${workspace}`, "bold");
  screen.line("/help lists the commands. Ctrl-C stops a turn, Ctrl-D exits.", "dim");

  const history = new PromptHistory(workspace, (text) => screen.line(text, "yellow"));
  const keyboard: Keyboard = new Keyboard(screen, stop, {
    history: await history.load(),
    complete: async (line) => (await starting).complete(line),
    onPrompt: (line) => history.add(settings.redact(line)),
  });
  // The model libraries load while the person types.
  const starting = import("./dialogue.js").then(({ Dialogue }) =>
    Dialogue.start({ screen, keyboard, options, settings }),
  );
  starting.catch(() => keyboard.close());

  try {
    for (let line = await keyboard.prompt(); line !== undefined; line = await keyboard.prompt()) {
      if (line.trim() === "") continue;
      const signal = keyboard.nextInterrupt();
      await screen.whileSpinning(async () => (await starting).take(line, signal));
    }
  } finally {
    keyboard.close();
    await history.close();
    await (await starting).close();
  }
  return keyboard.interruptedTwice ? EXIT.interrupted : EXIT.done;
}
