import { resolve } from "node:path";
import {
  Agent,
  type AgentOptions,
  type Conversation,
  isCommand,
  repair,
  runCommand,
  type TurnIo,
} from "@handrail/agent-core";
import { expandHome, type Settings, SetupError } from "@handrail/agent-core/settings";
import { hasCode } from "@handrail/basics";
import type { Options, RepairOptions } from "./options.js";
import type { View } from "./screen/view.js";

/** How one piece of work is stopped, and who answers its questions. */
type Control = Pick<TurnIo, "approve" | "takeMessages"> & { signal: AbortSignal };

/** An agent and its current conversation. This module loads the model libraries, so the modes import it late. */
export class Session {
  private constructor(
    readonly agent: Agent,
    public conversation: Conversation,
    private readonly view: View,
  ) {}

  /** Starts the agent and opens the conversation that the options name. */
  static async start(
    options: Options,
    settings: Settings,
    view: View,
    model?: AgentOptions["model"],
  ): Promise<Session> {
    const agent = await Agent.create({
      workspace: resolve(options.directory),
      stateDir: expandHome(settings.get("MINIMAL_AGENT_DIR") ?? ".minimal-agent"),
      settings,
      model,
      gitignore: options.gitignore,
      protect: options.protect?.map((folder) => resolve(folder)),
      allowSelfUpdate: options.allowSelfUpdate,
      entryUrl: import.meta.url,
      onNotice: (text) => view({ type: "notice", text }),
      onRunEnd: (report) => view({ type: "run", ...report }),
    });
    const conversation = await openConversation(agent, options);
    view({ type: "session", id: conversation.id, model: conversation.modelName });
    return new Session(agent, conversation, view);
  }

  /** Takes a prompt or a slash command, and says whether it succeeded. */
  async submit(line: string, control: Control): Promise<boolean> {
    const { agent, conversation, view } = this;
    const io = this.#io(control);
    if (!isCommand(line)) {
      const result = await conversation.send(line, io);
      view({ type: "result", ...result });
      return result.status === "done";
    }
    const { conversation: next = conversation, ...result } = await runCommand(line, {
      agent,
      conversation,
      ...io,
    });
    this.conversation = next;
    view({ type: "command", ...result });
    if (next !== conversation) view({ type: "session", id: next.id, model: next.modelName });
    return result.status === "ok";
  }

  /** Repairs until the gate passes, and says whether it did. */
  async repair({ gate, maxAttempts, protectFiles }: RepairOptions, control: Control): Promise<boolean> {
    const io = this.#io(control);
    const result = await repair(this.conversation, { gate, maxAttempts, protect: protectFiles, ...io });
    this.view({ type: "repair", ...result });
    return result.passed;
  }

  #io(control: Control): TurnIo {
    return { ...control, onEvent: this.view, onOutput: (text) => this.view({ type: "output", text }) };
  }
}

async function openConversation(agent: Agent, options: Options): Promise<Conversation> {
  if (!options.continue && !options.resume) return agent.open();
  const id = options.resume ? await agent.findSession(options.resume) : (await agent.sessions())[0]?.id;
  if (id === undefined)
    throw new SetupError("There is no conversation to continue here. Start without --continue.");
  return agent.open(options.fork ? { copyOf: id } : { id }).catch((cause: unknown) => {
    if (!hasCode(cause, "SESSION_BUSY")) throw cause;
    throw new SetupError(`Conversation ${id} is open in another process. Add --fork to go on in a copy.`, {
      cause,
    });
  });
}
