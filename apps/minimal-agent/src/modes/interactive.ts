import { resolve } from "node:path";
import type { Settings } from "@handrail/agent-core/settings";
import { EXIT } from "../exit.js";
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

  // The prompt is shown first. The history loads behind it, and then the model libraries while the person types.
  const history = import("../input/history.js").then(
    ({ PromptHistory }) => new PromptHistory(workspace, (text) => screen.line(text, "yellow")),
  );
  const earlier = history.then((prompts) => prompts.load());
  const keyboard: Keyboard = new Keyboard(screen, stop, {
    history: earlier,
    complete: async (line) => (await starting).complete(line),
    onPrompt: (line) => void history.then((prompts) => prompts.add(settings.redact(line))),
  });
  const starting = earlier.then(async () => {
    const { Dialogue } = await import("./dialogue.js");
    return Dialogue.start({ screen, keyboard, options, settings });
  });
  starting.catch(() => keyboard.close());

  try {
    for (let line = await keyboard.prompt(); line !== undefined; line = await keyboard.prompt()) {
      if (line.trim() === "") continue;
      const signal = keyboard.nextInterrupt();
      await screen.whileSpinning(async () => (await starting).take(line, signal));
    }
  } finally {
    keyboard.close();
    await (await history).close();
    await (await starting).close();
  }
  return keyboard.interruptedTwice ? EXIT.interrupted : EXIT.done;
}
