import { isInside, messageOf } from "@handrail/basics";
import { GitCommitGuard } from "@handrail/commit-guard";
import { FileSnapshotStore } from "@handrail/session-store";
import { Fleet } from "./background/fleet.js";
import type { RunMeta, RunReport } from "./background/report.js";
import { findRunsDir, noteRunsDir } from "./background/runs-dir.js";
import { runSubagent } from "./background/subagent.js";
import { fleetTools } from "./background/tools.js";
import { Conversation } from "./conversation.js";
import { type DriftCheck, watchForDrift } from "./drift.js";
import { findSession, listSessions, newSessionId, type SessionSummary } from "./history/catalogue.js";
import { Records } from "./history/record.js";
import { Session, type SessionStore } from "./history/session.js";
import { connectModel, type Model } from "./model/model.js";
import { type Place, type PlaceOptions, resolvePlace } from "./place.js";
import { Queue } from "./queue.js";
import { chooseModel } from "./settings/model-choice.js";
import { chooseQueue } from "./settings/queue-choice.js";
import type { Settings } from "./settings/settings.js";
import { BackgroundCommands } from "./tools/commands/background-commands.js";
import { ToolExecutor } from "./tools/executor.js";
import { loadPolicy } from "./tools/policy.js";

const AUTO_GITIGNORE = { root: true, self: "self", off: false } as const;
const DEFAULT_MAX_STEPS = 100;

/** What {@link Agent.create} takes. */
export interface AgentOptions extends PlaceOptions {
  settings: Settings;
  /** The app's name, for the `Assisted-by` trailer. Default: "minimal-agent". */
  name?: string;
  /** How the state directory is hidden from git. Default: "self", which touches no file of the person's. */
  gitignore?: keyof typeof AUTO_GITIGNORE;
  /** Replaces the model of the settings. */
  model?: Model;
  /** Gets what the person should know and that belongs to no turn. */
  onNotice?: (text: string) => void;
  onRunEnd?: (report: RunReport) => unknown;
}

interface OpenOptions {
  id?: string;
  /** The conversation to go on from in a copy, which is stored with its first prompt. */
  copyOf?: string;
  origin?: string;
}

/** The agent of one workspace: its conversations and its background runs. */
export class Agent {
  /** The background runs. */
  readonly fleet: Fleet;
  /** The commands that the conversations have left running. They outlive their conversation, and end with the agent. */
  readonly background: BackgroundCommands;
  readonly #name: string;
  readonly #settings: Settings;
  readonly #place: Place;
  readonly #model: Model;
  readonly #maxSteps: number;
  readonly #store: SessionStore;
  readonly #warn: (text: string) => void;
  readonly #checkDrift: DriftCheck;
  readonly #steps = new Queue();
  readonly #open = new Set<Conversation>();
  readonly #records: Records;

  /** Checks the set-up, or throws a SetupError. Runs no git and writes nothing. */
  static async create(options: AgentOptions): Promise<Agent> {
    const [place, checkDrift] = await Promise.all([
      resolvePlace(options, (text) => options.onNotice?.(text)),
      watchForDrift(options.entryUrl ?? import.meta.url),
    ]);
    await loadPolicy(place.workspace);
    return new Agent(options, place, await findRunsDir(place), checkDrift);
  }

  private constructor(options: AgentOptions, place: Place, runsDir: string, checkDrift: DriftCheck) {
    const { settings, gitignore = "self", onNotice, onRunEnd } = options;
    this.#name = options.name ?? "minimal-agent";
    this.#settings = settings;
    this.#place = place;
    this.#checkDrift = checkDrift;
    this.#model = options.model ?? connectModel(chooseModel(settings));
    this.#maxSteps = settings.number("AI_MAX_STEPS") ?? DEFAULT_MAX_STEPS;
    this.#warn = (text) => onNotice?.(settings.redact(text));
    this.#store = new FileSnapshotStore(place.stateDir, {
      autoGitignore: AUTO_GITIGNORE[gitignore],
      onWarning: this.#warn,
    });
    this.#records = new Records(place.stateDir, place.workspace);
    this.background = new BackgroundCommands({ redact: settings.redact, onNotice: this.#warn });
    this.fleet = new Fleet({
      workspace: place.workspace,
      runsDir,
      onNotice: this.#warn,
      onRunEnd,
      prepare: () => this.prepareState().then(() => noteRunsDir(place, runsDir)),
      execute:
        chooseQueue<RunMeta>(settings) ??
        ((run) => runSubagent(run, place, (id, runPlace) => this.#openForRun(id, runPlace, run.runId))),
    });
  }

  /** The absolute path of the folder that it works in. */
  get workspace(): string {
    return this.#place.workspace;
  }

  /** Hides the state directory from git. An app calls it before it puts a file of its own there. */
  prepareState(): Promise<void> {
    return this.#store.prepare();
  }

  /** Opens a conversation, by default a new one. Throws SESSION_BUSY if another writer has it open. */
  async open({ id, copyOf, origin }: OpenOptions = {}): Promise<Conversation> {
    const session = new Session(this.#store, id ?? newSessionId(), this.workspace, origin);
    if (copyOf !== undefined) await session.copy(copyOf);
    else if (id !== undefined) await session.load();
    const replaced = [...this.#open].filter((other) => other.origin === origin).map((other) => other.id);
    await this.#records.open(session, origin, replaced);
    const conversation = this.#assemble(session, this.#place, { origin });
    this.#open.add(conversation);
    return conversation;
  }

  /** The person's conversations in this workspace, the newest first. */
  sessions(): Promise<SessionSummary[]> {
    return listSessions(this.#store, this.workspace);
  }

  /** The id of the stored conversation that `text` is, or starts. Throws a SetupError if there is not just one. */
  findSession(text: string): Promise<string> {
    return findSession(this.#store, text);
  }

  /** Copies a conversation, also one that is open elsewhere, and returns the copy's id. */
  async fork(id: string): Promise<string> {
    const copy = new Session(this.#store, newSessionId(), this.workspace);
    await copy.copy(id);
    await copy.keep().finally(() => copy.close());
    return copy.id;
  }

  /** Makes a conversation go on with the named model. Throws a SetupError if the settings do not reach it. */
  switchModel(conversation: Conversation, name: string): Promise<void> {
    return conversation.switchModel(connectModel(chooseModel(this.#settings, name)), this.#model.name);
  }

  /** Reports the runs that ended unseen or were interrupted, and starts firing schedules. Runs no git. */
  startScheduler(): Promise<void> {
    return this.fleet.startScheduler();
  }

  /** The reports of the runs that this process started, once they have all ended. */
  waitForRuns(signal?: AbortSignal): Promise<RunReport[]> {
    return this.fleet.waitForStarted({ signal });
  }

  /** Stops and saves every turn and run, and ends the background commands. */
  async close(): Promise<void> {
    try {
      await Promise.all([...this.#open].map((conversation) => conversation.close()));
    } finally {
      await Promise.all([this.background.close(), this.fleet.close()]);
    }
  }

  async #openForRun(id: string, place: Place, runId: string): Promise<Conversation> {
    const session = new Session(this.#store, id, place.workspace);
    await session.load();
    await session.update({ runId });
    return this.#assemble(session, place, undefined);
  }

  /** `person` is undefined for a sub-agent, which hears of no runs and can start none. */
  #assemble(
    session: Session,
    place: Place,
    person: { origin: string | undefined } | undefined,
  ): Conversation {
    const { workspace } = place;
    const { redact } = this.#settings;
    // A state directory may hold the workspace: `MINIMAL_AGENT_DIR=.`, or a run's worktree.
    const stateDir = isInside(place.stateDir, workspace) ? this.#store.sessionsDir : place.stateDir;
    const leaveOut = isInside(workspace, stateDir) ? [stateDir] : [];
    const background = person ? this.background : new BackgroundCommands({ redact });
    const extraTools = person ? fleetTools(this.fleet, person.origin) : [];
    const conversation: Conversation = new Conversation({
      workspace,
      openStateDir: () => this.prepareState().then(() => place.stateDir),
      appName: this.#name,
      origin: person?.origin,
      session,
      model: this.#modelOf(session),
      equip: () => {
        const guard = new GitCommitGuard(workspace, { id: session.record, leaveOut });
        return new ToolExecutor({
          ...place,
          stateDir,
          guard,
          extraTools,
          unattended: !person,
          inRun: workspace !== this.workspace,
          background,
          redact,
          steps: this.#steps,
        });
      },
      confirmRecord: async () => person && this.#records.confirm(session, person.origin),
      maxSteps: this.#maxSteps,
      redact,
      beforeTurn: async (tell) => person && this.fleet.announce(person.origin, tell),
      afterTurn: async (warn) => person && this.#checkDrift(warn),
      onClose: () => (person ? this.#open.delete(conversation) : background.close()),
    });
    return conversation;
  }

  #modelOf({ meta: { model } }: Session): Model {
    if (model?.replaces !== this.#model.name) return this.#model;
    try {
      return connectModel(chooseModel(this.#settings, model.name));
    } catch (error) {
      this.#warn(`${messageOf(error)} This conversation goes on with ${this.#model.name}.`);
      return this.#model;
    }
  }
}
