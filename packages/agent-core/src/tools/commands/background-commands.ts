import { messageOf } from "@handrail/basics";
import { oneLine } from "../../wording.js";
import type { Shell, ShellOptions } from "../shell.js";
import { OutputTail, redactingOutput } from "./output.js";
import { summariseEnd } from "./report.js";

const MOST_RUNNING = 20;
const MOST_REMEMBERED = 50;
const KEPT_CHARACTERS = 1024 * 1024;

/** A command that goes on after its tool call, such as a dev server. */
export interface BackgroundCommand {
  readonly id: number;
  readonly command: string;
  readonly output: OutputTail;
  /** How much of the output the model has had. */
  heard: number;
  /** How it ended, once it has. */
  outcome?: string;
  /** Never rejects. */
  readonly ended: Promise<void>;
  /** Ends it and all that it started. */
  stop(): Promise<void>;
}

interface Launch extends Pick<ShellOptions, "cwd" | "variables"> {
  shell: Shell;
  seconds: number;
}

interface Options {
  redact: (text: string) => string;
  /** Told of a command that ends by itself. */
  onNotice?: (text: string) => void;
}

/** The commands that run beside the turns. They are no steps, and they end with this process at the latest. */
export class BackgroundCommands {
  readonly #options: Options;
  readonly #commands = new Map<number, BackgroundCommand>();
  #lastId = 0;

  constructor(options: Options) {
    this.#options = options;
  }

  /** The oldest first, also those that have ended lately. */
  list(): BackgroundCommand[] {
    return [...this.#commands.values()];
  }

  running(): BackgroundCommand[] {
    return this.list().filter(({ outcome }) => outcome === undefined);
  }

  find(id: number): BackgroundCommand {
    const found = this.#commands.get(id);
    if (found) return found;
    const running = this.running().map((each) => each.id);
    throw new Error(`There is no background command ${id}. Running now: ${running.join(", ") || "none"}.`);
  }

  /** Starts a command, and does not wait for it. */
  start(command: string, { shell, cwd, variables, seconds }: Launch): BackgroundCommand {
    if (this.running().length >= MOST_RUNNING)
      throw new Error(`${MOST_RUNNING} background commands are running already. Stop one first.`);
    const { redact, onNotice } = this.#options;
    const output = new OutputTail(KEPT_CHARACTERS);
    const { onOutput, end } = redactingOutput(redact, (text) => output.add(text));
    const stopping = new AbortController();
    const { signal } = stopping;
    const ended = shell
      .run(command, {
        cwd,
        variables,
        signal,
        onOutput,
        timeoutMs: Math.ceil(seconds * 1000),
        maxOutputBytes: 0,
      })
      .then((result) => summariseEnd(result, seconds, "stopped"), messageOf)
      .then((outcome) => {
        end();
        started.outcome = outcome;
        if (!signal.aborted) onNotice?.(`Background command ${describeCommand(started)}`);
      });
    const stop = (): Promise<void> => {
      stopping.abort();
      return ended;
    };
    const started: BackgroundCommand = { id: ++this.#lastId, command, output, heard: 0, ended, stop };
    this.#commands.set(started.id, started);
    const over = this.list().filter(({ outcome }) => outcome !== undefined);
    for (const { id } of over.slice(0, -MOST_REMEMBERED)) this.#commands.delete(id);
    return started;
  }

  async close(): Promise<void> {
    await Promise.all(this.running().map((command) => command.stop()));
  }
}

/** Its number, state and text in one line. */
export function describeCommand({ id, outcome = "running", command }: BackgroundCommand): string {
  return `${id} (${outcome}): ${oneLine(command)}`;
}
