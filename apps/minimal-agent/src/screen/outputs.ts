import { OutputTail } from "@handrail/agent-core";
import { plainOutput } from "./printable.js";
import type { Screen } from "./screen.js";
import type { AppEvent } from "./view.js";

const MOST_COMMANDS = 10;
const MOST_CHARACTERS = 4 * 1024 * 1024;
const COMMAND_TOOLS = ["run_shell", "run_tests"];

/** What the model's last commands printed, for `/output`. */
export class Outputs {
  readonly #latestFirst: { description: string; output: OutputTail }[] = [];
  #running = new OutputTail(MOST_CHARACTERS);

  note(event: AppEvent): void {
    if (event.type === "output") this.#running.add(event.text);
    if (event.type !== "tool-end" || !COMMAND_TOOLS.includes(event.tool) || event.result.status === "refused")
      return;
    this.#latestFirst.unshift({ description: event.description, output: this.#running });
    this.#latestFirst.splice(MOST_COMMANDS);
    this.#running = new OutputTail(MOST_CHARACTERS);
  }

  /** `argument` counts back from the last command, which is 1. */
  show(argument: string, screen: Screen): void {
    const { length } = this.#latestFirst;
    const command = this.#latestFirst[Number(argument || 1) - 1];
    if (command) {
      screen.line(command.description, "bold");
      screen.line(plainOutput(command.output.read()).trimEnd() || "It printed nothing.");
    } else if (length === 0) screen.line("The model has run no command yet.");
    else screen.line(`/output takes a number from 1, the last command, to ${length}.`, "red");
  }
}
