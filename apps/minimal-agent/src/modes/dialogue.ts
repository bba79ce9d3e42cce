import { type ApprovalRequest, type Approver, COMMANDS, commandName } from "@handrail/agent-core";
import type { Settings } from "@handrail/agent-core/settings";
import { messageOf } from "@handrail/basics";
import { askApproval } from "../input/approval.js";
import { type Completion, complete } from "../input/complete.js";
import type { Keyboard } from "../input/keyboard.js";
import type { Options } from "../options.js";
import { Outputs } from "../screen/outputs.js";
import { showPastTurns } from "../screen/past-turns.js";
import { plainOutput } from "../screen/printable.js";
import type { Screen } from "../screen/screen.js";
import { textView } from "../screen/view.js";
import { Session } from "../session.js";

const OWN_COMMANDS = {
  output: "Show all that the last command printed; /output 2 is the one before",
  exit: "Leave",
};
const SHELL_HELP = "!COMMAND   Run a command yourself. The model sees it and its output";

/** These replace the conversation or run a turn, so they cannot run while one waits for an answer. */
const NEED_THE_TURN = ["new", "resume", "repair"];
/** `--yes` is about what the model may do. These ask what the person means. */
const ALWAYS_ASKED: ApprovalRequest["kind"][] = ["presumed", "hunk"];
const TURNS_SHOWN = 3;

interface Terminal {
  screen: Screen;
  keyboard: Keyboard;
  options: Options;
  settings: Settings;
}

/** Acts on each line that the person enters. It loads the model libraries. */
export class Dialogue {
  private constructor(
    private readonly terminal: Terminal,
    private readonly session: Session,
    private readonly outputs: Outputs,
  ) {}

  /** Starts the agent, shows where its conversation left off, and starts the schedules. */
  static async start(terminal: Terminal): Promise<Dialogue> {
    const { screen, options, settings } = terminal;
    const outputs = new Outputs();
    const show = textView(screen, screen, "/output shows all");
    const session = await Session.start(options, settings, (event) => {
      outputs.note(event);
      show(event);
    });
    showPastTurns(session.conversation.lastTurns(TURNS_SHOWN), screen);
    if (options.continue || options.resume)
      screen.line(`Going on in conversation ${session.conversation.id}.`, "dim");
    await session.agent
      .startScheduler()
      .catch((error) => screen.line(`Schedules will not fire: ${messageOf(error)}`, "yellow"));
    return new Dialogue(terminal, session, outputs);
  }

  /** Takes a prompt, a slash command or a `!` command. */
  async take(line: string, signal: AbortSignal): Promise<void> {
    const { screen, keyboard } = this.terminal;
    const name = nameOf(line);
    if (name === "exit" || name === "quit") return keyboard.close();
    if (name === "!") await this.#runOwnCommand(line.trim().slice(1).trim(), signal);
    else if (name === "output") this.outputs.show(line.trim().slice("/output".length).trim(), screen);
    else await this.#submit(line, signal);
    if (name === "help") {
      for (const [own, text] of Object.entries(OWN_COMMANDS)) screen.line(`${`/${own}`.padEnd(10)} ${text}`);
      screen.line(SHELL_HELP);
    }
    screen.line("");
  }

  complete(line: string): Promise<Completion> {
    const commands = [...COMMANDS.map(({ name }) => name), ...Object.keys(OWN_COMMANDS)];
    return complete(line, this.session.agent.workspace, commands);
  }

  close(): Promise<void> {
    return this.session.agent.close();
  }

  async #submit(line: string, signal: AbortSignal): Promise<void> {
    const { session, terminal } = this;
    const before = session.conversation;
    const takeMessages = () => terminal.keyboard.takeLines((typed) => nameOf(typed) === undefined);
    await session.submit(line, { signal, approve: this.#approve, takeMessages });
    if (session.conversation !== before)
      showPastTurns(session.conversation.lastTurns(TURNS_SHOWN), terminal.screen);
  }

  async #runOwnCommand(command: string, signal: AbortSignal): Promise<void> {
    const { screen } = this.terminal;
    if (command === "") return screen.line(SHELL_HELP);
    const onOutput = (text: string): void => screen.write(plainOutput(text));
    try {
      const { status, summary } = await this.session.conversation.runForPerson(command, { signal, onOutput });
      if (status !== "ok") screen.line(summary, "red");
    } catch (error) {
      screen.line(`The model was not told of this command: ${messageOf(error)}`, "yellow");
    }
  }

  readonly #approve: Approver = async (request, signal) => {
    const { screen, keyboard, options } = this.terminal;
    if (options.yes && !ALWAYS_ASKED.includes(request.kind)) return { status: "approved" };
    const runAside = async (line: string): Promise<boolean> => {
      const name = nameOf(line);
      if (name === undefined) return false;
      if (NEED_THE_TURN.includes(name))
        screen.line(`/${name} needs this turn to end. Answer first, or press Ctrl-C.`, "red");
      else await this.take(line, signal);
      return true;
    };
    return askApproval(request, { screen, keyboard, signal, runAside });
  };
}

/** The name of a slash command, "!" for a shell command, and undefined for a prompt. */
function nameOf(line: string): string | undefined {
  return line.trimStart().startsWith("!") ? "!" : commandName(line);
}
