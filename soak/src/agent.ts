import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { type Finished, type ModelServer, startModelServer, startProgram } from "@handrail/testkit";
import { type Errand, ScriptedModel } from "./model.js";
import { SHARED_FILES, type World } from "./world.js";

const BIN = fileURLToPath(new URL("../../apps/minimal-agent/bin/minimal-agent.js", import.meta.url));

/** When SIGKILL comes: `delayMs` after the nth moment. The start is moment 0, and each reply or tool call one more. */
interface Doom {
  moment: number;
  delayMs: number;
}

/** The built minimal-agent at work in a world. */
export class AgentUnderTest {
  /** What the last process was last seen doing. */
  doing = "";
  readonly #world: World;
  readonly #model: ScriptedModel;
  readonly #server: ModelServer;

  static async start(world: World): Promise<AgentUnderTest> {
    const model = new ScriptedModel(world);
    return new AgentUnderTest(world, model, await startModelServer((request) => model.reply(request)));
  }

  private constructor(world: World, model: ScriptedModel, server: ModelServer) {
    this.#world = world;
    this.#model = model;
    this.#server = server;
  }

  /** Works or repairs until it is killed. A repair may finish first. */
  workUntilKilled(): Promise<Finished> {
    const world = this.#world;
    const { dice } = world;
    const soon = dice.below(dice.pick([20, 80, 250]));
    if (dice.below(6) > 0) {
      const moment = dice.below(16);
      const doom = { moment, delayMs: moment === 0 ? dice.below(500) : soon };
      return this.#run({ kind: "work" }, ["-p", world.tag("PROMPT")], doom);
    }
    const line = world.tag("AGENT");
    const gate = `setsid sleep 120 & sleep 0.05; grep -q ${line} ${SHARED_FILES.map((file) => `'${file}'`).join(" ")}`;
    return this.#run({ kind: "repair", line }, ["repair", "--gate", gate], {
      moment: 1 + dice.below(3),
      delayMs: soon,
    });
  }

  /** Resumes the conversation and commits. */
  commit(): Promise<Finished> {
    return this.#run({ kind: "commit" }, ["-p", this.#world.tag("PROMPT")]);
  }

  resumeRun(runId: string): Promise<Finished> {
    return this.#run({ kind: "commit" }, ["-p", `/runs resume ${runId}`]);
  }

  #run(errand: Errand, args: string[], doom?: Doom): Promise<Finished> {
    const { repo, userState, acknowledged } = this.#world;
    const flags = ["--yes", "--json", ...(acknowledged.size > 0 ? ["--continue"] : [])];
    // Watchdogs inherit only HANDRAIL_TREE, and must be found among the leftovers too.
    const env = { ...this.#server.env("anthropic"), XDG_STATE_HOME: userState, HANDRAIL_TREE: userState };
    const { child, finished } = startProgram(process.execPath, [BIN, ...args, ...flags], {
      cwd: repo.dir,
      env,
      input: "",
    });

    let moment = 0;
    const countDown = (): void => {
      if (moment++ === doom?.moment) setTimeout(() => child.kill("SIGKILL"), doom.delayMs);
    };
    countDown();
    this.#model.onReply = countDown;
    this.#model.errand = errand;
    this.#server.requests.length = 0;
    this.doing = "start-up";
    createInterface(child.stdout).on("line", (line) => {
      const event = JSON.parse(line);
      if (event.type === "tool-start") countDown();
      this.#note(event, errand);
    });
    return finished;
  }

  #note(
    event: { type: string; id: string; tool: string; result: { status: string; output: string } },
    errand: Errand,
  ): void {
    if (event.type === "tool-end") this.#model.noteResult(event.id, event.result);
    this.doing =
      errand.kind === "repair" ? "repair" : event.type === "tool-start" ? event.tool : "between calls";
  }
}
