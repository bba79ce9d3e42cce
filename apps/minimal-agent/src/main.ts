import {
  chooseModel,
  isSetupError,
  loadSettings,
  NO_MODEL_ADVICE,
  type Settings,
  SetupError,
} from "@handrail/agent-core/settings";
import { messageOf } from "@handrail/basics";
import { CommanderError } from "commander";
import { EXIT, stopSignal } from "./exit.js";
import { readPipedPrompt } from "./input/piped-prompt.js";
import { runHeadless } from "./modes/headless.js";
import { runInteractive } from "./modes/interactive.js";
import { type Options, parseOptions } from "./options.js";
import { printJson } from "./screen/json.js";
import { Screen } from "./screen/screen.js";

/** Runs the app and sets the exit status. Whatever fails, the person gets one line and no stack trace. */
export async function main(args: string[], version: string): Promise<void> {
  const stop = stopSignal();
  let options: Options | undefined;
  let settings: Settings | undefined;
  try {
    options = parseOptions(args, version);
    settings = await loadSettings({ flags: { AI_MODEL: options.model }, configFile: options.config });
    process.exitCode = await runMode(options, settings, stop);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.setup;
    } else if (!stop.aborted) {
      const message = messageOf(error);
      const text = settings?.redact(message) ?? message;
      if (options?.json) printJson({ type: "error", text });
      new Screen(process.stderr).line(`minimal-agent: ${text}`, "red");
      process.exitCode = isSetupError(error) ? EXIT.setup : EXIT.failed;
    }
  }
  if (stop.aborted) process.exitCode = stop.reason;
}

async function runMode(options: Options, settings: Settings, stop: AbortSignal): Promise<number> {
  const hasModel = settings.get("AI_MODEL") !== undefined;
  const needsTask = !options.prompt && !options.repair;
  const piped = needsTask && !options.demo && !process.stdin.isTTY;
  const prompt = piped ? await readPipedPrompt({ patient: hasModel, signal: stop }) : options.prompt;
  const justLooking = needsTask && !prompt && !options.continue && !options.resume && !options.json;

  if (options.demo || (justLooking && !hasModel)) {
    const { runDemo } = await import("./demo/demo.js");
    return runDemo(stop, hasModel ? undefined : NO_MODEL_ADVICE);
  }
  const { name } = chooseModel(settings);
  if (options.repair) return runHeadless(options.repair, options, settings, stop);
  if (prompt) return runHeadless(prompt, options, settings, stop);
  if (piped || options.json) throw new SetupError('There is no task. Give one with -p "task", or on stdin.');
  return runInteractive(name, options, settings, stop);
}
