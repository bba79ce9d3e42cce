import { setTimeout as delay } from "node:timers/promises";
import type { ModelReply, ModelRequest } from "@handrail/testkit";
import { type Occasion, personActs } from "../person.js";
import { secondAgentEdits } from "../second-agent.js";
import { tagsIn } from "../world/text.js";
import type { World } from "../world/world.js";
import { CALLS, type Call, commit, unknownCommand } from "./calls.js";
import { replyToSubagent } from "./subagent.js";

/** What a process of the agent's was started for, and the tag in its prompt. */
export interface Errand {
  kind: "work" | "repair" | "commit";
  turn: string;
}

/** Plays the model for one process of the agent's, and lets the others act during its calls. */
export class ScriptedModel {
  readonly #calls = new Map<string, Call>();
  /** The call whose step may be open. */
  #current: Call | undefined;
  #meanwhile: Promise<void> = Promise.resolve();
  #isOver = false;

  constructor(
    private readonly world: World,
    private readonly errand: Errand,
  ) {}

  async reply(request: ModelRequest): Promise<ModelReply> {
    const { world, errand } = this;
    if (this.#isOver) return {};
    if (!request.tools.includes("subagent")) return replyToSubagent(world, request);
    for (const prompt of tagsIn(request.prompt, "PROMPT")) world.account.acknowledged.add(prompt);
    await this.#afterCall();
    if (errand.kind === "work" && world.dice.below(3) === 0)
      await this.#then(() => personActs(world, { during: "a pause" }));
    const call = this.#isOver ? undefined : this.#nextCall(request);
    if (!call) return { text: "Done." };
    const id = world.tag("CALL");
    this.#calls.set(id, call);
    this.#current = call;
    world.story.push(`  ${id} ${call.name} ${JSON.stringify(call.input)}`);
    const { occasion } = call;
    if (occasion) void this.#then(() => this.#interrupt(occasion, () => this.#current !== call));
    return { text: "On it.", calls: [{ id, name: call.name, input: call.input }] };
  }

  /** The agent has shown this call's result. */
  noteResult(id: string, { status, output }: { status: string; output: string }): void {
    const { account, faults, story } = this.world;
    const call = this.#calls.get(id);
    account.acknowledged.add(id);
    story.push(`  ${id} ${status}: ${output.slice(0, 200).replaceAll("\n", " ")}`);
    if (status === "ok") call?.onDone?.();
    // A run can still be going, or be applied already.
    else if (call?.name !== "apply_run" && !this.#mayStopCommit(output))
      faults.push(`${call?.name} ${id} gave ${status}: ${output}`);
  }

  /** Waits for the others, once the process has ended. */
  async close(): Promise<void> {
    this.#isOver = true;
    await this.#afterCall();
  }

  async #afterCall(): Promise<void> {
    this.#current = undefined;
    await this.#meanwhile;
    this.world.busy.delete("agent");
  }

  #then(act: () => Promise<void>): Promise<void> {
    this.#meanwhile = this.#meanwhile.then(act).catch((error) => void this.world.faults.push(error.stack));
    return this.#meanwhile;
  }

  /** A command waits at the door. Our own tools cannot, so there the person races Handrail. */
  async #interrupt(occasion: Occasion, isOver: () => boolean): Promise<void> {
    const { world } = this;
    const { dice } = world;
    if (occasion.waiting === undefined) {
      await delay(dice.below(dice.pick([20, 100])));
      return isOver() ? undefined : personActs(world, occasion);
    }
    await world.door.attend(async () => {
      for (let deeds = 1 + dice.below(2); deeds > 0; deeds--) await personActs(world, occasion);
      if (dice.below(6) === 0) await secondAgentEdits(world);
    }, isOver);
  }

  #nextCall({ step, history, results }: ModelRequest): Call | undefined {
    const { world, errand } = this;
    const exclude = this.#doubtedIn(results.at(-1) ?? "");
    if (exclude.length > 0)
      return commit(world, { exclude: [...exclude, ...this.#doubtedIn(results.join())] });
    if (errand.kind === "commit") return step === 0 ? commit(world, {}) : undefined;
    if (errand.kind === "repair") return step === 0 ? unknownCommand(world, errand.turn) : undefined;
    const runId = [...JSON.stringify(history).matchAll(/Background run (\S+) completed/g)].at(-1)?.[1];
    if (runId && world.dice.below(12) === 0) return { name: "apply_run", input: { runId } };
    return world.dice.pick(CALLS)(world, errand.turn);
  }

  /** A commit is refused after an unknown command that took long, and may meet a staged layout. */
  #mayStopCommit(output: string): boolean {
    const conflicts = [...output.matchAll(/^(.+):\d+: (.+)$/gm)];
    return conflicts.length > 0
      ? conflicts.every(([, path = "", reason = ""]) => this.world.account.excuses({ path, reason }))
      : this.#doubtedIn(output).length > 0;
  }

  /** The files for whose sake a commit was refused. The model never claims one, as it cannot know. */
  #doubtedIn(output: string): string[] {
    if (!output.includes("`claim` with its path")) return [];
    return [...new Set(this.world.account.lines.map(({ file }) => file))].filter((file) =>
      output.includes(file),
    );
  }
}
