import type { ModelReply, ModelRequest } from "@handrail/testkit";
import { personActs } from "./person.js";
import { ANCHORS, SHARED_FILES, tagsIn, type World } from "./world.js";

/** What the main agent's process was started for. */
export type Errand = { kind: "work" } | { kind: "repair"; line: string } | { kind: "commit" };

interface Call {
  name: string;
  input: object;
  /** Updates the account once the call is known to have succeeded. */
  onDone?: () => void;
}

/** Plays the model for the agent and its sub-agents, and keeps the account of what they have finished. */
export class ScriptedModel {
  errand: Errand = { kind: "work" };
  /** Called after each reply to the main agent. */
  onReply: () => void = () => {};
  readonly #world: World;
  readonly #calls = new Map<string, Call>();

  constructor(world: World) {
    this.#world = world;
  }

  reply(request: ModelRequest): ModelReply {
    if (!request.tools.includes("subagent")) return this.#replyToSubagent(request);
    const world = this.#world;
    for (const prompt of tagsIn(request.prompt, "PROMPT")) world.acknowledged.add(prompt);
    // The agent waits for this reply, so no step of its own is open.
    if (this.errand.kind !== "commit") personActs(world);
    const calls = this.#nextCalls(request);
    this.onReply();
    return {
      text: "On it.",
      calls: calls.map((call) => {
        const id = world.tag("CALL");
        this.#calls.set(id, call);
        return { id, name: call.name, input: call.input };
      }),
    };
  }

  /** The agent has shown this call's result. */
  noteResult(id: string, { status, output }: { status: string; output: string }): void {
    const call = this.#calls.get(id);
    this.#world.acknowledged.add(id);
    if (status === "ok") call?.onDone?.();
    // A run's line and a later edit can rightly conflict, and a run can still be going.
    else if (call?.name !== "apply_run")
      this.#world.faults.push(`${call?.name} ${id} gave ${status}: ${output}`);
  }

  #nextCalls({ step, history }: ModelRequest): Call[] {
    const { errand } = this;
    const { dice } = this.#world;
    const commit = { name: "git_commit", input: { message: "Work of the agent" } };
    if (errand.kind === "commit") return step === 0 ? [commit] : [];
    if (errand.kind === "repair") return step === 0 ? [this.#shell(errand.line)] : [];

    const runIds = [...JSON.stringify(history).matchAll(/Background run (\S+) completed/g)].map(
      (match) => match[1],
    );
    const choices: (() => Call)[] = [
      () => this.#edit(),
      () => this.#shell(this.#world.tag("AGENT")),
      () => this.#newFile(),
      () => commit,
      () => commit,
      () => ({ name: "subagent", input: { task: this.#world.tag("TASK") } }),
      () => ({ name: "fleet_results", input: { wait: true } }),
      ...(runIds.length > 0 ? [() => ({ name: "apply_run", input: { runId: runIds.at(-1) } })] : []),
    ];
    return Array.from({ length: 1 + dice.below(2) }, () => dice.pick(choices)());
  }

  #edit(): Call {
    const { dice } = this.#world;
    const [line, anchor] = [this.#world.tag("AGENT"), dice.pick(ANCHORS)];
    const input = { path: dice.pick(SHARED_FILES), old_string: anchor, new_string: `${anchor}\n${line}` };
    return this.#writing(line, "edit_file", input);
  }

  /** The command also leaves a daemon behind, which must not outlive it. */
  #shell(line: string): Call {
    const { dice } = this.#world;
    const edit = `sed -i '/^${dice.pick(ANCHORS)}$/a ${line}' '${dice.pick(SHARED_FILES)}'`;
    return this.#writing(line, "run_shell", {
      command: `setsid sleep 120 & ${edit}; sleep 0.0${dice.below(5)}`,
    });
  }

  #newFile(): Call {
    const line = this.#world.tag("AGENT");
    return this.#writing(line, "write_file", { path: `made/${line}.txt`, content: `${line}\n` });
  }

  #writing(line: string, name: string, input: object): Call {
    return { name, input, onDone: () => this.#world.agentLines.add(line) };
  }

  /** A sub-agent appends two lines to a file of its own. Each call's id is its line. */
  #replyToSubagent({ prompt, step, history }: ModelRequest): ModelReply {
    const task = tagsIn(prompt, "TASK").at(-1) ?? "";
    const done = history.flatMap((item) =>
      item.kind === "result" && item.text.includes(item.id) ? [item.id] : [],
    );
    this.#world.runLines.set(task, done);
    if (step === 2) return { text: "Done." };
    const id = this.#world.tag("RUN");
    return {
      calls: [{ id, name: "run_shell", input: { command: `echo ${id} >> ${task}.txt && echo ${id}` } }],
    };
  }
}
